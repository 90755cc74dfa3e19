//! uniformity
