"""The developer tools of `spellforge --dev`. They are imported only when that flag is given."""
