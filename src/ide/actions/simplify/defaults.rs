//! Removes the YAML entries that have their default value.

use crate::base::{Span, TextEdit};
use crate::ide::FunctionView;
use crate::ide::actions::entries;
use crate::syntax::schema::{self, Field, Reference, Shape};
use crate::syntax::yaml::{Node, NodeKind};

/// `inlined` has the spans of the `registers:` entries that are to go, in order.
pub(super) fn remove(
    view: FunctionView<'_>,
    inlined: &[Span],
    drops_module: bool,
) -> Vec<TextEdit> {
    let mut pruner = Pruner { view, inlined, drops_module, edits: Vec::new() };
    pruner.prune(view.map.yaml.root(), Shape::Map(schema::FUNCTION));
    pruner.edits
}

struct Pruner<'s> {
    view: FunctionView<'s>,
    inlined: &'s [Span],
    drops_module: bool,
    edits: Vec<TextEdit>,
}

impl Pruner<'_> {
    /// Removes what can go from within a node that stays.
    fn prune(&mut self, node: Node<'_>, shape: Shape) {
        let edits =
            entries::remove(self.view.text, node, |child| self.is_needless(node, shape, child));
        // A flow collection is rewritten whole, and any more must wait for another run.
        let is_rewritten = edits.iter().any(|edit| edit.span == node.span());
        self.edits.extend(edits);
        for child in node.children().filter(|_| !is_rewritten) {
            if let Some((_, inner)) =
                self.shape_of(shape, child).filter(|_| !self.is_needless(node, shape, child))
            {
                self.prune(child, inner);
            }
        }
    }

    fn shape_of(&self, parent: Shape, child: Node<'_>) -> Option<(Option<&'static Field>, Shape)> {
        let env = &self.view.function.env;
        let fields = match parent {
            Shape::Sequence(item) => return Some((None, *item)),
            Shape::Map(fields) => fields,
            Shape::TargetInfo => env.conventions.function_info,
            _ => return None,
        };
        // In an argument's description even a zero says something.
        let key = Some(&self.view.text[child.key()]).filter(|&key| key != "argumentInfo")?;
        fields
            .iter()
            .find(|field| field.key == key && env.dialect.some_release_accepts(field.versions))
            .map(|field| (Some(field), field.shape))
    }

    fn is_needless(&self, parent: Node<'_>, parent_shape: Shape, node: Node<'_>) -> bool {
        let (text, function) = (self.view.text, self.view.function);
        let (field, shape) = match self.shape_of(parent_shape, node) {
            Some((Some(field), shape)) if !field.is_required => (field, shape),
            Some((None, _)) => return self.inlined.binary_search(&node.span()).is_ok(),
            _ => return false,
        };
        let value = &text[node.content()];
        let has_vregs = || {
            function
                .operands
                .iter()
                .any(|operand| operand.reg().is_some_and(|register| register.vreg().is_some()))
        };
        match (field.key, shape) {
            // Leaving these out means "not yet known".
            (
                "calleeSavedRegisters"
                | "local-offset"
                | "hasRedZone"
                | "hasStackFrame"
                | "hasStreamingModeChanges",
                _,
            ) => false,
            ("stackSizeSVE" | "stackSizeZPR" | "stackSizePPR" | "minNumAGPRs" | "body", _) => false,
            ("isSSA", _) => {
                value == "true"
                    || !function.all_instrs().all(|instr| {
                        instr.registers().all(|(id, each)| is_ssa_operand(self.view, id, each))
                    })
            }
            ("noPhis", _) => value == "true" || function.all_instrs().any(|instr| instr.is_phi()),
            ("noVRegs", _) => value == "true" || has_vregs(),
            ("hasFakeUses", _) => {
                value == "false" || function.all_instrs().any(|instr| instr.name == "FAKE_USE")
            }
            ("callee-saved-restored" | "returnsVoid" | "ieee" | "dx10-clamp", _) => value == "true",
            (key, Shape::Boolean) if key.ends_with("-denormals") => value == "true",
            ("maxCallFrameSize", _) => value == "4294967295",
            ("maxMemoryClusterDWords", _) => value == "8",
            ("maxAlignment", _) => matches!(value, "0" | "1"),
            // A constant's alignment defaults to its type's.
            ("alignment", _) if parent.get(text, "value").is_some() => false,
            ("size", _) => false,
            (_, Shape::Alignment { .. }) => matches!(value, "0" | "1"),
            (_, Shape::Boolean) => value == "false",
            (_, Shape::Unsigned { .. } | Shape::Signed { .. }) => value == "0",
            (_, Shape::Choice(_)) => matches!(value, "default" | "None"),
            (_, Shape::Reference(Reference::Alloca)) if self.drops_module => true,
            (_, Shape::Reference(Reference::RegisterOfClass { placeholder, .. })) => {
                value.strip_prefix('$') == Some(placeholder)
            }
            (_, Shape::Reference(_)) => value.is_empty(),
            (_, Shape::Sequence(_) | Shape::Map(_) | Shape::TargetInfo) => {
                node.kind() != NodeKind::Broken
                    && node.children().all(|child| self.is_needless(node, shape, child))
            }
            _ => false,
        }
    }
}

fn is_ssa_operand(
    view: FunctionView<'_>,
    id: crate::model::OperandId,
    register: crate::model::RegOperand,
) -> bool {
    let is_first_def = |vreg: crate::model::VReg| {
        view.function.vregs[vreg].first_def == Some(id) && register.sub.is_none()
    };
    !register.is_def() || register.vreg().is_none_or(is_first_def)
}
