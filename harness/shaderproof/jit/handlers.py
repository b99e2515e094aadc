"""Generates the interpreter's handlers: a function for each opcode.

A handler executes the same LLVM instructions as compiled code does, so the results are identical. It loads its operands
from the frame, stores its result, and tail-calls the handler of the next instruction.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderproof.jit.bytecode import JUMP, LINE_SIZE, PROLOGUE, RETURN, Opcode
from shaderproof.jit.control import iterate_range, trace_if
from shaderproof.jit.function import FunctionBuilder, trace_into_function
from shaderproof.jit.memory import Pointer, PointerTo, Record, RecordType, create_parameter_values
from shaderproof.jit.values import (
    ADDRESS,
    BOOL,
    I32,
    I64,
    U8,
    VOID,
    Type,
    Value,
    WordMask,
    emit_value,
    format_arguments,
    select,
)

PROFILER = RecordType(
    has_hot_routine=I32,  # set when a routine's budget is exhausted
    frame_index=I32,  # counts rendered frames, not stack frames
)
ROUTINE = RecordType(
    entry_point=PointerTo(U8),  # a C function that accepts this record, and then the routine's arguments
    code=PointerTo(I32),
    handlers=PointerTo(PointerTo(U8)),  # for each opcode
    constants=PointerTo(U8),
    tables=PointerTo(U8),
    constant_byte_count=I32,
    variable_byte_count=I32,
    profiler=PointerTo(PROFILER),
    budget=I64,  # decreases by the bytes of `code` that are executed, and by `frame_cost` for each frame that uses it
    frame_cost=I64,
    frame_index=I32,  # of the last call
)
ENTRY = "entry"  # the template of the opcode of an entry point, whose operand types are the routine's parameters

# The parameters of a handler. `_ORIGIN` is the address of the code, plus the bytes that jumps have skipped.
_PARAMETERS = _INSTRUCTION, _FRAME, _HANDLERS, _ORIGIN = create_parameter_values([ADDRESS, ADDRESS, ADDRESS, I64])
_WORDS = Pointer(_INSTRUCTION, I32)


def trace_handler(opcode: Opcode, name: str) -> str:
    """Returns the LLVM IR of the function `name`, which executes `opcode`."""
    template, result_type, operand_types = opcode
    parameters = create_parameter_values([ADDRESS, *operand_types]) if template == ENTRY else _PARAMETERS
    function = FunctionBuilder(parameters)
    with trace_into_function(function):
        if template == ENTRY:
            _emit_entry_point(*parameters)
        elif template == PROLOGUE:
            _emit_prologue()
        elif template == RETURN:
            _emit_return()
        elif template == JUMP:
            _emit_jump(is_conditional=bool(operand_types))
        else:
            _emit_instruction(template, result_type, operand_types)
    return function.format_definition(name)


def _emit_entry_point(address: Value, *arguments: Value) -> None:
    """Emits a function that allocates the frame of the ROUTINE at `address`, and interprets its code."""
    routine = Pointer(address, ROUTINE)[0]
    variable_byte_count, code, handlers = routine.variable_byte_count, routine.code, routine.handlers
    frame_size = variable_byte_count + routine.constant_byte_count
    memory = emit_value(ADDRESS, f"alloca i8, {{0}}, align {LINE_SIZE}", frame_size)
    frame = Pointer(memory, U8) + variable_byte_count
    for index, value in enumerate([address, frame.address, routine.tables.address, *arguments]):
        (frame + index * ADDRESS.byte_count).cast_to(value.type)[0] = value
    handlers[code[0]].call_function(code, frame, handlers, code.to_integer())


def _emit_prologue() -> None:
    routine = _load_routine()
    with iterate_range(LINE_SIZE, routine.constant_byte_count, LINE_SIZE) as offset:
        Pointer(_FRAME, U8)[offset] = routine.constants.load_vector(LINE_SIZE, offset)
    _emit_dispatch(_WORDS + 1)


def _emit_return() -> None:
    """Emits the handler that charges a call to its routine's budget. An update that a race loses is harmless."""
    routine = _load_routine()
    state = routine.profiler[0]
    cost = _WORDS.to_integer() - _ORIGIN + select(routine.frame_index == state.frame_index, 0, routine.frame_cost)
    routine.frame_index = state.frame_index
    routine.budget = budget = routine.budget - cost
    with trace_if(budget < 0):
        state.has_hot_routine = 1


def _emit_jump(*, is_conditional: bool) -> None:
    word_count = 2 + is_conditional
    if is_conditional:
        with trace_if(~_load_operand(2, BOOL)):
            _emit_dispatch(_WORDS + word_count)
    distance = _WORDS[1]
    _emit_dispatch(_WORDS + distance, _ORIGIN + I64(distance - word_count) * I32.byte_count)


def _emit_instruction(template: str, result_type: Type, operand_types: Sequence[Type]) -> None:
    first_operand = 1 if result_type is VOID else 2
    operands = [_load_operand(index, type_) for index, type_ in enumerate(operand_types, first_operand)]
    result = emit_value(result_type, template, *operands)
    if result_type is not VOID:
        _get_slot(1, result_type)[0] = result.to_words() if result_type.kind == "b" else result
    _emit_dispatch(_WORDS + (first_operand + len(operands)))


def _load_routine() -> Record:
    routine: Record = Pointer(_FRAME, PointerTo(ROUTINE))[0][0]
    return routine


def _get_slot(word_index: int, type_: Type) -> Pointer:
    """Returns the frame slot of a `type_`, whose offset is word `word_index` of the instruction."""
    stored_type = I32.with_lanes(type_.lanes) if type_.kind == "b" else type_
    slot: Pointer = Pointer(_FRAME, U8) + _WORDS[word_index]
    return slot.cast_to(stored_type)


def _load_operand(word_index: int, type_: Type) -> Value:
    stored: Value = _get_slot(word_index, type_)[0]
    return WordMask(stored) if type_.kind == "b" else stored


def _emit_dispatch(instruction: Pointer, origin: Value = _ORIGIN) -> None:
    """Emits a tail call to the handler of `instruction`."""
    handler = Pointer(_HANDLERS, PointerTo(U8))[instruction[0]].address
    template = f"musttail call void {{0.text}}({format_arguments(4, 1)})\nret void"
    emit_value(VOID, template, handler, instruction.address, _FRAME, _HANDLERS, origin)
