"""The Data page shows the table, and lets the visitor change it or make one."""
