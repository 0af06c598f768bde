"""The programs that percert is compared with."""
