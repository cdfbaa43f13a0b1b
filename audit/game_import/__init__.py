"""Game files made from the spreadsheets that suppliers have."""
