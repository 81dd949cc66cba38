"""Figures, tables, highlighted text and the report. Import the module you need: most load Plotly or pandas."""
