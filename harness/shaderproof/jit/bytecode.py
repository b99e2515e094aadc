"""Assembles a traced function into the interpreter's bytecode.

The code is a sequence of 32-bit words. An instruction is the index of its opcode, followed by the frame offsets of its
result, if it has one, and of its operands. A jump has the distance to its target, in words, in place of a result.

The frame pointer is between the constants, which are copied there by each call, and the variables below them. The
first slots above the frame pointer have the routine's record, the frame pointer, the tables' address and the arguments.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from shaderproof.jit.function import TABLES_NAME, FunctionBuilder, Instruction, Jump, Label, SsaValue
from shaderproof.jit.values import ADDRESS, I64, VOID, Type, Value

LINE_SIZE = 64  # bytes of a cache line, to which the frame and large values are aligned
PROLOGUE, JUMP, RETURN = "prologue", "jump", "return"  # the templates of the opcodes that are not LLVM IR
_FRAME_NAME = "%frame"

type Opcode = tuple[str, Type, tuple[Type, ...]]
"""An instruction's template, the type of its result, and the types of its operands."""


class Bytecode(NamedTuple):
    code: bytes
    opcodes: list[Opcode]
    definitions: dict[str, str]  # the LLVM functions that `opcodes` call
    constants: bytes
    tables: bytes
    variable_byte_count: int


class _SlotAllocator:
    """An allocator of aligned frame offsets, which grow from `start` in the `direction` 1 or -1."""

    def __init__(self, start: int, direction: int) -> None:
        self.end, self._direction = start, direction
        self.free_offsets = defaultdict[int, list[int]](list)  # by byte count

    def allocate_slot(self, byte_count: int) -> int:
        free_offsets = self.free_offsets[byte_count]
        if not free_offsets:
            block_size = byte_count + -byte_count % LINE_SIZE
            start, self.end = self.end, self.end + self._direction * block_size
            start = min(start, self.end)
            free_offsets += range(start, start + block_size - byte_count + 1, byte_count)
        return free_offsets.pop()


class _Assembler:
    """An assembler that visits instructions from last to first, so a slot is allocated at a value's last use."""

    def __init__(self, function: FunctionBuilder) -> None:
        self._function = function
        header = ["%routine", _FRAME_NAME, TABLES_NAME, *(parameter.text for parameter in function.parameters)]
        assert len(header) * ADDRESS.byte_count <= LINE_SIZE
        self._offsets: dict[str | bytes, int] = {name: index * ADDRESS.byte_count for index, name in enumerate(header)}
        self._constants, self._variables = _SlotAllocator(LINE_SIZE, 1), _SlotAllocator(0, -1)
        self._opcodes: dict[Opcode, int] = {(RETURN, VOID, ()): 0}
        self._reversed_words = [0]

    def create_bytecode(self) -> Bytecode:
        function, words = self._function, self._reversed_words
        label_positions: dict[Label, int] = {}
        jump_positions: list[tuple[Label, int]] = []
        for instruction in reversed(function.instructions):
            if isinstance(instruction, Instruction):
                self._add_instruction(instruction)
            elif isinstance(instruction, Label):
                label_positions[instruction] = len(words)
            else:
                self._add_jump(instruction)
                jump_positions.append((instruction.target, len(words)))
        for target, position in jump_positions:  # positions count words from the end of the code
            words[position - 2] = position - label_positions[target]
        self._add_allocations()
        self._add_words(PROLOGUE, VOID, None, ())
        constants = bytearray(self._constants.end)
        for data, offset in self._offsets.items():
            if isinstance(data, bytes):
                constants[offset : offset + len(data)] = data
        return Bytecode(
            code=array("i", reversed(words)).tobytes(),
            opcodes=list(self._opcodes),
            definitions=function.definitions,
            constants=bytes(constants),
            tables=bytes(function.tables),
            variable_byte_count=-self._variables.end,
        )

    def _add_instruction(self, instruction: Instruction) -> None:
        """Adds `instruction`, unless it has no side effects and its result is not used."""
        result = instruction.result
        offset = self._offsets.pop(result.text, None)
        if offset is None:
            if not instruction.has_side_effects:
                return
            if result.type is not VOID:
                offset = self._variables.allocate_slot(result.type.byte_count)
        if offset is not None:  # a handler loads its operands before it stores its result, so they may share a slot
            self._variables.free_offsets[result.type.byte_count].append(offset)
        self._add_words(instruction.template, result.type, offset, instruction.operands)

    def _add_jump(self, jump: Jump) -> None:
        if jump.target.index < jump.source_index:
            self._reserve_loop_inputs(self._function.instructions[jump.target.index : jump.source_index])
        self._add_words(JUMP, VOID, 0, jump.operands)

    def _reserve_loop_inputs(self, body: Sequence[Instruction | Label | Jump]) -> None:
        """Allocates slots for the values that the loop `body` uses but does not define, which live until it ends."""
        defined = {instruction.result.text for instruction in body if isinstance(instruction, Instruction)}
        operands = [operand for item in body if not isinstance(item, Label) for operand in item.operands]
        self._get_offsets([operand for operand in operands if not operand.data and operand.text not in defined])

    def _add_allocations(self) -> None:
        """Adds the instructions that compute the address of each stack allocation."""
        self._variables.free_offsets.clear()  # these slots are used by later instructions
        offsets = [
            self._variables.allocate_slot(allocation.byte_count or 1) for allocation in self._function.allocations
        ]
        for allocation, offset in zip(self._function.allocations, offsets, strict=True):
            operands = Value(ADDRESS, _FRAME_NAME), I64(offset)
            self._add_instruction(Instruction("getelementptr i8, {0}, {1}", operands, allocation.address, False))

    def _add_words(
        self, template: str, result_type: Type, first_word: int | None, operands: Sequence[SsaValue]
    ) -> None:
        words = self._reversed_words
        words += self._get_offsets(operands[::-1])
        if first_word is not None:
            words.append(first_word)
        opcode = template, result_type, tuple([operand.type for operand in operands])
        words.append(self._opcodes.setdefault(opcode, len(self._opcodes)))

    def _get_offsets(self, values: Sequence[SsaValue]) -> list[int]:
        """Returns the frame offset of each of `values`, and allocates its slot if no later instruction uses it."""
        offsets = self._offsets
        return [
            offsets[key] if (key := value.data or value.text) in offsets else self._allocate_slot(value)
            for value in values
        ]

    def _allocate_slot(self, value: SsaValue) -> int:
        allocator = self._constants if value.data else self._variables
        offset = self._offsets[value.data or value.text] = allocator.allocate_slot(value.type.byte_count)
        return offset


def assemble_bytecode(function: FunctionBuilder) -> Bytecode:
    return _Assembler(function).create_bytecode()
