#!/bin/sh
# Gives FOLDER a virtual environment that pip can install into, or says what is missing.
# One that works is left as it is. With --exactly, it must also be of the Python that is named.
#
#     sh .ci/venv.sh FOLDER [--exactly] PYTHON
set -eu

OLDEST=3.11 # as in pyproject.toml
NEWEST=3.14 # the last for which all of requirements.txt has wheels

venv=$1
shift
exactly=
if [ "${1-}" = --exactly ]; then
    exactly=yes
    shift
fi

refuse() {
    echo "$1" >&2
    echo "To use another Python, name it: make run PYTHON=python3.12" >&2
    exit 1
}

# This is valid in Python 2 too.
version() {
    "$@" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null
}

is_supported() {
    [ "${1%.*}" = 3 ] && [ "${1#*.}" -ge "${OLDEST#*.}" ] && [ "${1#*.}" -le "${NEWEST#*.}" ]
}

installation() {
    "$@" -c 'import os, sys; print(os.path.realpath(sys.base_prefix) + sys.version)'
}

check_python() {
    needed="hpner needs Python $OLDEST to $NEWEST"
    found=$(version "$@") || refuse "$needed, and $* cannot be run."
    is_supported "$found" || refuse "$needed, and $* is Python $found."
    "$@" -c 'import ensurepip, venv' 2>/dev/null ||
        refuse "$* cannot make a virtual environment. On Debian or Ubuntu, install python$found-venv."
}

# Prints why the environment is of no use, or nothing.
fault() {
    python=$venv/bin/python
    if ! found=$(version "$python"); then
        echo "its Python cannot be run"
    elif ! is_supported "$found"; then
        echo "it has Python $found"
    elif [ ! -d "$venv/lib/python$found" ]; then
        echo "its packages are for another Python"
    elif [ -f "$venv/.made-for" ] && [ "$(cat "$venv/.made-for")" != "$(pwd -P)" ]; then
        echo "this folder was moved or copied"
    elif [ "$exactly" ] && [ "$(installation "$python")" != "$(installation "$@")" ]; then
        echo "another Python made it"
    fi
}

if [ "$exactly" ]; then
    check_python "$@"
fi
cause=$(fault "$@")
if [ "$cause" ]; then
    check_python "$@"
    if [ -f "$venv/pyvenv.cfg" ]; then
        echo "Making $venv again, since $cause."
        "$@" -m venv --without-pip --clear "$venv"
    else
        "$@" -m venv --without-pip "$venv"
    fi
    pwd -P >"$venv/.made-for"
fi

# pip writes INSTALLER last. It would take a package that was cut short for a whole one.
for record in "$venv"/lib/python*/site-packages/*.dist-info; do
    if [ -d "$record" ] && [ ! -f "$record/INSTALLER" ]; then
        rm -r "$record"
        touch "$venv/pyvenv.cfg" # so that make installs again
    fi
done
if ! ls -d "$venv"/lib/python*/site-packages/pip-*.dist-info >/dev/null 2>&1; then
    "$venv/bin/python" -m ensurepip --default-pip >/dev/null
fi
