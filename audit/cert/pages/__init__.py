"""The parts of a report's pages that every kind of report shares. They take plain data."""
