//! Everything that runs another program. It all goes through [`process`].

pub(crate) mod import;
pub(crate) mod process;
pub(crate) mod second_opinion;
