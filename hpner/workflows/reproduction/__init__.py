"""The experiments of Arora et al. (ACL 2019), on CoNLL-2003 or any corpus with a test split."""
