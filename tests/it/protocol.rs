//! The protocol, over real standard input and output.
