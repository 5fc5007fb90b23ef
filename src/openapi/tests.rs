//! Imports and calls, without the shell.
