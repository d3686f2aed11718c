"""A page's own controls, each of which keeps its value in the address.

A page declares a control once, with its name in the address and its default:

    CONFIDENCE = controls.Percent("confidence", 95.0, (50.0, 99.9))

    CONFIDENCE.box("Confidence (%)", step=1.0)
    tune(confidence=CONFIDENCE.value)

The values stay while the user visits other pages, so no two pages may use one name.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar, cast

import streamlit as st
from streamlit.elements.lib.mutable_expander_container import ExpanderContainer
from streamlit.elements.lib.mutable_tab_container import TabContainer

from hpner.system.errors import check_range
from hpner.ui import selection, state, widgets

Value = TypeVar("Value")


class Control(ABC, Generic[Value]):
    """One value of a page. It is in the address unless it is the default."""

    def __init__(self, name: str, default: Value) -> None:
        if selection.uses_parameter(name):
            raise ValueError(f"the address already has a parameter named {name}")
        self.name = name
        self.default = default

    @property
    def value(self) -> Value:
        """The value in force. An impossible one gets a message, and gives way to the default."""
        texts = state.current().controls.get(self.name)
        if texts is None:
            return self.default
        try:
            return self._read(texts)
        except selection.UNREADABLE:
            widgets.warning(selection.impossible(self.name, texts))
            self.set(self.default)
            return self.default

    def set(self, value: Value) -> None:
        controls = dict(state.current().controls)
        if value == self.default:
            controls.pop(self.name, None)
        else:
            controls[self.name] = tuple(self._write(value))
        state.keep(replace(state.current(), controls=controls))

    def bound(self, then: Callable[[], object] | None = None) -> dict[str, Any]:
        """Give the arguments that make a widget show the value and change it, and call `then`."""

        def apply(value: Value) -> None:
            self.set(value)
            if then:
                then()

        return state.bound(self.name, apply, self.value)

    @abstractmethod
    def _read(self, texts: Sequence[str]) -> Value:
        """Read the value from the address, or raise one of `selection.UNREADABLE`."""

    @abstractmethod
    def _write(self, value: Value) -> Sequence[str]: ...


class Flag(Control[bool]):
    """On or off: a toggle, a checkbox, or whether an expander is open."""

    def __init__(self, name: str, *, default: bool = False) -> None:
        super().__init__(name, default)

    def expander(self, label: str, **look: Any) -> ExpanderContainer:
        return st.expander(label, **look, **self.bound())

    def _read(self, texts: Sequence[str]) -> bool:
        return selection.read_flag(texts[-1])

    def _write(self, value: bool) -> Sequence[str]:
        return [str(int(value))]


class Text(Control[str]):
    """A short text, such as a name. It is not for text that the user pastes, which is private."""

    def _read(self, texts: Sequence[str]) -> str:
        return texts[-1]

    def _write(self, value: str) -> Sequence[str]:
        return [value]


class Choice(Control[str]):
    """One of some options. By default, it is the first."""

    def __init__(self, name: str, options: Collection[str], default: str | None = None) -> None:
        self.options = list(options)
        super().__init__(name, self.options[0] if default is None else default)

    def tabs(self) -> Sequence[TabContainer]:
        """Show the options as tabs. Each tab's `open` says whether it is the one in view."""
        return st.tabs(self.options, **self.bound())

    def _read(self, texts: Sequence[str]) -> str:
        if texts[-1] not in self.options:
            raise ValueError("not an option")
        return texts[-1]

    def _write(self, value: str) -> Sequence[str]:
        return [value]


class Names(Control[tuple[str, ...]]):
    """Some of several options, for a multiselect."""

    def __init__(self, name: str, options: Collection[str], default: Sequence[str] = ()) -> None:
        super().__init__(name, tuple(default))
        self.options = list(options)

    def set(self, value: Sequence[str]) -> None:
        super().set(tuple(value))

    def _read(self, texts: Sequence[str]) -> tuple[str, ...]:
        names = selection.read_names(texts)
        if any(name not in self.options for name in names):
            raise ValueError("not an option")
        return names

    def _write(self, value: tuple[str, ...]) -> Sequence[str]:
        return value or [""]


class _Limited(Control[Value]):
    """A number within limits, which is whole if those are."""

    def __init__(self, name: str, default: Value, limits: tuple[float, float]) -> None:
        super().__init__(name, default)
        self.limits = limits

    def _read(self, texts: Sequence[str]) -> Value:
        number = type(self.limits[0])(texts[-1])
        check_range(self.name, number, self.limits)
        return cast("Value", number)

    def _write(self, value: Value) -> Sequence[str]:
        return [f"{value:.15g}"]


class OptionalNumber(_Limited[float | None]):
    """A number within limits, or None, as it is at first."""

    def __init__(self, name: str, limits: tuple[float, float]) -> None:
        super().__init__(name, None, limits)


class Whole(_Limited[int]):
    """A whole number within limits."""

    def box(self, label: str, **look: Any) -> int:
        """Show a box for the number, and give the number."""
        state.number_box(label, self.name, self.value, self.limits, self.set, **look)
        return self.value


class Percent(_Limited[float]):
    """A percentage. In its box, a typed 0.95 means 95."""

    def box(self, label: str, **look: Any) -> float:
        state.percent_box(label, self.name, self.value, self.limits, self.set, **look)
        return self.value


class PercentByType(Control[Mapping[str, float]]):
    """A percentage for each of some types. At first no type has one."""

    def __init__(self, name: str, limits: tuple[float, float]) -> None:
        super().__init__(name, {})
        self.limits = limits

    def set_one(self, type_: str, percent: float | None) -> None:
        """Set one type's percentage, or with None take it away."""
        percents = dict(self.value)
        if percent is None:
            percents.pop(type_, None)
        else:
            percents[type_] = percent
        self.set(percents)

    def box(self, label: str, type_: str, **look: Any) -> float | None:
        """Show a box for one type, and give its percentage. An empty box gives None."""
        state.percent_box(
            label,
            f"{self.name}_{type_}",
            self.value.get(type_),
            self.limits,
            lambda percent: self.set_one(type_, percent),
            on_empty=lambda: self.set_one(type_, None),
            **look,
        )
        return self.value.get(type_)

    def _read(self, texts: Sequence[str]) -> Mapping[str, float]:
        percents = selection.read_by_type(texts)
        for percent in percents.values():
            check_range(self.name, percent, self.limits)
        return percents

    def _write(self, value: Mapping[str, float]) -> Sequence[str]:
        return selection.write_by_type(value)
