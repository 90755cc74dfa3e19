//! second_opinion
