// A small target description for testing operand names. Its first instruction borrows the name
// and the operand count of one of BPF's, so that it can stand in for that backend's source.
include "llvm/Target/Target.td"

def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }

let Namespace = "Toy" in {
  def R0 : Register<"r0">;
  def R1 : Register<"r1">;
}
def GPR : RegisterClass<"Toy", [i32], 32, (add R0, R1)>;

def Address : Operand<i32> { let MIOperandInfo = (ops GPR:$base, i32imm); }

class ToyInstr<dag outs, dag ins> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = outs;
  let InOperandList = ins;
  let hasSideEffects = 0;
}

def ADD_rr : ToyInstr<(outs GPR:$sum), (ins GPR:$left, GPR:$right_side)>;
def LDD : ToyInstr<(outs GPR:$value), (ins Address:$from)>;
// BPF's has three operands, so these names must be dropped.
def SUB_rr : ToyInstr<(outs GPR:$difference), (ins)>;
