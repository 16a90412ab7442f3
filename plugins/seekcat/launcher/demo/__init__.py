"""A made-up shelter on loopback, in Petango's markup."""
