"""Values and pure rules: no network, no store and no settings file."""
