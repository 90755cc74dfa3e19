/// The pointer widths of an LLVM data layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DataLayout {
    pointers: Vec<PointerLayout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PointerLayout {
    address_space: u32,
    bits: u32,
    index_bits: u32,
}

impl DataLayout {
    pub fn parse(layout: &str) -> DataLayout {
        let pointers = layout.split('-').filter_map(|entry| {
            let mut fields = entry.strip_prefix('p')?.split(':');
            let address_space =
                fields.next()?.trim_start_matches(char::is_alphabetic).parse().unwrap_or(0);
            let bits = fields.next()?.parse().ok()?;
            let index_bits = fields.nth(2).and_then(|field| field.parse().ok()).unwrap_or(bits);
            Some(PointerLayout { address_space, bits, index_bits })
        });
        DataLayout { pointers: pointers.collect() }
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).map_or(64, |pointer| pointer.bits)
    }

    /// The width of an offset that is added to such a pointer.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).map_or(64, |pointer| pointer.index_bits)
    }

    fn pointer(&self, address_space: u32) -> Option<&PointerLayout> {
        let find = |space| self.pointers.iter().rfind(|pointer| pointer.address_space == space);
        find(address_space).or_else(|| find(0))
    }
}
