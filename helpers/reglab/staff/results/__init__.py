"""Everything under results/, made from the gradebook alone. No student's code runs here."""
