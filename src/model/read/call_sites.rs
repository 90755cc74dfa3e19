//! `callSites` and `calledGlobals`, which point at calls by counting blocks and instructions.

use super::declarations::number;
use super::{Reader, codes};
use crate::model::{BlockId, Fault, Place};
use crate::syntax::yaml::Node;
use crate::tables::InstrFlags;

impl Reader<'_> {
    pub(super) fn check_call_sites(&mut self, root: Node<'_>) {
        let (text, function) = (self.text, &self.function);
        let mut sites =
            root.items(text, "callSites").chain(root.items(text, "calledGlobals")).peekable();
        if sites.peek().is_none() {
            return;
        }
        // A broken line may be any number of instructions.
        let is_resolved = |block| function.instrs_in(block).all(|instr| instr.is_resolved());
        let is_resolved: Vec<_> = function.blocks.indices().map(is_resolved).collect();
        sites.for_each(|site| self.call_site(site, &is_resolved));
        self.check_call_site_option(root);
    }

    fn check_call_site_option(&mut self, root: Node<'_>) {
        if root.items(self.text, "callSites").next().is_none() {
            return;
        }
        let env = self.env_with_options();
        let has_option = ["emit-call-site-info", "call-graph-section"]
            .iter()
            .any(|name| env.may_have_option(name));
        if env.choice.llc_options.is_some() && !has_option {
            let message =
                "llc accepts `callSites` only with `-emit-call-site-info` on its RUN line";
            self.add(Fault::new(codes::INVALID_CALL_SITE, Place::Key("callSites"), message));
        }
    }

    fn call_site(&mut self, site: Node<'_>, is_resolved: &[bool]) {
        let text = self.text;
        let Some((block, offset)) =
            number::<u32>(site, text, "bb").zip(number::<usize>(site, text, "offset"))
        else {
            return;
        };
        let function = &self.function;
        let span = |key| site.get(text, key).unwrap_or(site).span();
        let fault = match function.blocks.get(block as usize) {
            None => {
                let message = format!(
                    "there is no block at position {block}; the function has {}",
                    function.blocks.len()
                );
                Fault::new(codes::INVALID_CALL_SITE, span("bb"), message)
            }
            Some(_) if !is_resolved[block as usize] => return,
            Some(data) => match data.instrs.get(offset) {
                Some(instr) if function.instr(instr).is(InstrFlags::CALL) => return,
                Some(instr) => {
                    let message = format!(
                        "the instruction at offset {offset} is `{}`, not a call",
                        function.instrs[instr].name
                    );
                    Fault::new(codes::INVALID_CALL_SITE, span("offset"), message)
                        .see(Place::Opcode(instr), "this instruction")
                }
                None => {
                    let message =
                        format!("the block has no instruction at offset {offset}, counting from 0");
                    Fault::new(codes::INVALID_CALL_SITE, span("offset"), message)
                        .see(Place::Block(BlockId::from_raw(block)), "this block")
                }
            },
        };
        self.add(fault);
    }
}
