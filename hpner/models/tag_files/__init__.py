"""`hpner tag`: files of any size and number, shared among workers, in a run that can go on."""
