"""Results told as Exhibits: every headline, label, number and footnote is worded here."""
