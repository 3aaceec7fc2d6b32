"""Pipeline's HTTP protocol, and the differences between its versions."""
