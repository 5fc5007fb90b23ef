//! Makes a wasm module count its instructions, and trap when they run out.
//!
//! The exported global `instructions` holds how many are left. Nothing else can stop wasm that is
//! running, and it bounds everything alike: compiling a schema, following references, matching
//! patterns and listing errors. The count is an estimate, but the same on every machine.

use std::{error::Error, path::Path};

use walrus::{
    ConstExpr, FunctionBuilder, FunctionId, GlobalId, InstrSeqBuilder, LocalFunction, Module, ValType,
    ir::{BinaryOp, Call, Instr, InstrSeqId, UnaryOp, Value},
};

/// Four bytes copied or filled count as an instruction.
const BYTES_PER_INSTRUCTION_LOG_2: i32 = 2;
/// A charge is capped, because a long function is mostly branches that one call does not take.
const HIGHEST_CHARGE: i32 = 100;

struct Meter {
    left: GlobalId,
    /// This function takes a number of bytes, charges for them, and returns the number.
    pay_for_bytes: FunctionId,
}

/// Rewrites the module in `file`.
pub fn add_to_file(file: &Path) -> Result<(), Box<dyn Error>> {
    let mut module = Module::from_file(file)?;
    let spend = module.exports.get_func("spend_instructions")?;
    let functions: Vec<_> = module.funcs.iter_local().map(|(id, _)| id).filter(|id| *id != spend).collect();
    let meter = Meter::add_to(&mut module);
    meter.write_spend(module.funcs.get_mut(spend).kind.unwrap_local_mut());
    for id in functions {
        let function = module.funcs.get_mut(id).kind.unwrap_local_mut();
        meter.charge_on_entry(function, function.entry_block());
    }
    Ok(module.emit_wasm_file(file)?)
}

impl Meter {
    fn add_to(module: &mut Module) -> Self {
        let left = module.globals.add_local(ValType::I64, true, false, ConstExpr::Value(Value::I64(i64::MAX)));
        module.exports.add("instructions", left);
        let length = module.locals.add(ValType::I32);
        let mut function = FunctionBuilder::new(&mut module.types, &[ValType::I32], &[ValType::I32]);
        let mut body = function.func_body();
        pay(&mut body, left, |cost| {
            cost.local_get(length).i32_const(BYTES_PER_INSTRUCTION_LOG_2).binop(BinaryOp::I32ShrU);
            cost.unop(UnaryOp::I64ExtendUI32);
        });
        body.local_get(length);
        Self { left, pay_for_bytes: function.finish(vec![length], &mut module.funcs) }
    }

    /// Gives `spend_instructions` of `build/js-regex/metering.rs` its body.
    fn write_spend(&self, function: &mut LocalFunction) {
        let (count, entry) = (function.args[0], function.entry_block());
        function.block_mut(entry).instrs.clear();
        let mut body = function.builder_mut().func_body();
        pay(&mut body, self.left, |cost| _ = cost.local_get(count));
        body.global_get(self.left);
    }

    /// Charges for the body of a function or a loop each time it is entered. No other code can repeat.
    fn charge_on_entry(&self, function: &mut LocalFunction, body: InstrSeqId) {
        let cost = self.measure(function, body);
        let original = std::mem::take(&mut function.block_mut(body).instrs);
        pay(&mut function.builder_mut().instr_seq(body), self.left, |code| _ = code.i64_const(cost.into()));
        function.block_mut(body).instrs.extend(original);
    }

    /// Counts the instructions outside loops, and makes loops and copies pay for themselves.
    fn measure(&self, function: &mut LocalFunction, block: InstrSeqId) -> i32 {
        let mut cost = 0;
        let mut metered = Vec::new();
        for (instruction, location) in std::mem::take(&mut function.block_mut(block).instrs) {
            cost += 1;
            match &instruction {
                Instr::Loop(inner) => self.charge_on_entry(function, inner.seq),
                Instr::Block(inner) => cost += self.measure(function, inner.seq),
                Instr::IfElse(branches) => {
                    cost += self.measure(function, branches.consequent) + self.measure(function, branches.alternative);
                }
                Instr::MemoryCopy(_) | Instr::MemoryFill(_) => {
                    metered.push((Instr::Call(Call { func: self.pay_for_bytes }), location));
                }
                _ => {}
            }
            metered.push((instruction, location));
        }
        function.block_mut(block).instrs = metered;
        cost.min(HIGHEST_CHARGE)
    }
}

fn pay(code: &mut InstrSeqBuilder, left: GlobalId, cost: impl FnOnce(&mut InstrSeqBuilder)) {
    cost(code.global_get(left));
    code.binop(BinaryOp::I64Sub).global_set(left);
    code.global_get(left).i64_const(0).binop(BinaryOp::I64LtS).if_else(None, |spent| _ = spent.unreachable(), |_| {});
}
