package isa

import (
	"encoding/hex"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// decoderCase has the encoding that llvm-mc gives assembly.
type decoderCase struct {
	assembly, encoding string
	expected           Instruction
}

// decodeHex decodes with 0x1000*(n+1) in register n.
func decodeHex(t *testing.T, decode Decoder, encoding string) Instruction {
	t.Helper()
	code := make([]byte, MaxLength)
	_, err := hex.Decode(code, []byte(encoding))
	require.NoError(t, err)
	var registers Registers
	for number := range registers.General {
		registers.General[number] = 0x1000 * uint64(number+1)
	}
	return decode(code, &registers)
}

func assertDecoding(t *testing.T, decode Decoder, cases []decoderCase) {
	t.Helper()
	for _, c := range cases {
		actual := decodeHex(t, decode, c.encoding)
		actual.Sources, actual.Destinations = RegisterSet{}, RegisterSet{}
		assert.Equal(t, c.expected, actual, c.assembly)
	}
}

func TestDecodeX86_AssembledCode(t *testing.T) {
	assertDecoding(t, DecodeX86, []decoderCase{
		{"movl %eax, 12(%rsi)", "89460c", Instruction{Kind: Store, Text: "mov", Address: 0x700c}},
		{"movq -8(%r13,%rbx,8), %rax", "498b44ddf8", Instruction{Kind: Load, Text: "mov", Address: 0x2dff8}},
		{"cmpl $1, (%rdx)", "833a01", Instruction{Kind: Load, Text: "cmp", Address: 0x3000}},
		{"vmovsd %xmm0, 16(%r10)", "c4c17b114210", Instruction{Kind: Store, Text: "mov", Address: 0xb010}},
		{"vmovss 4(%rcx), %xmm1", "c5fa104904", Instruction{Kind: Load, Text: "mov", Address: 0x2004}},
		{"lock addl $0, -64(%rsp)", "f0834424c000", Instruction{Kind: Atomic, Text: "lock add", Fence: "lock addl", Address: 0x4fc0}},
		{"lock cmpxchgq %rcx, (%rdi)", "f0480fb10f", Instruction{Kind: Atomic, Text: "lock cmpxchg", Fence: "lock addl", Address: 0x8000}},
		{"cmpxchgq %rcx, (%rdi)", "480fb10f", Instruction{Kind: Store, Text: "cmpxchg", Address: 0x8000}},
		{"xchgl %eax, (%rbx)", "8703", Instruction{Kind: Atomic, Text: "xchg", Fence: "lock addl", Address: 0x4000}},
		{"xchgl %ecx, %ebx", "87d9", Instruction{Text: "xchg"}},
		{"mfence", "0faef0", Instruction{Text: "mfence", Fence: "lock addl"}},
		{"sfence", "0faef8", Instruction{Text: "sfence"}},
		{"lfence", "0faee8", Instruction{Text: "lfence"}},
		// The second byte of this VEX prefix equals the lock prefix.
		{"vaddps %fs:(%rax), %xmm1, %xmm0", "64c5f05800", Instruction{Kind: Load, Text: "addps"}},
		{"leaq 8(%rax), %rbx", "488d5808", Instruction{Text: "lea"}},
		{"movntiq %rax, (%rbx)", "480fc303", Instruction{Kind: Unrecognized, Text: "movnti"}},
		{"syscall", "0f05", Instruction{Kind: SystemCall, Text: "syscall"}},
	})
}

func TestDecodeARM64_AssembledCode(t *testing.T) {
	assertDecoding(t, DecodeARM64, []decoderCase{
		{"dmb ish", "bf3b03d5", Instruction{Text: "dmb ish", Fence: "dmb ish"}},
		{"dmb ishld", "bf3903d5", Instruction{Text: "dmb ishld", Fence: "dmb ishld"}},
		{"dmb ishst", "bf3a03d5", Instruction{Text: "dmb ishst", Fence: "dmb ishst"}},
		{"dsb sy", "9f3f03d5", Instruction{Text: "dsb sy", Fence: "dmb ish"}},
		{"dmb nsh", "bf3703d5", Instruction{Kind: Unrecognized, Text: ".inst 0xd50337bf"}},
		{"isb", "df3f03d5", Instruction{Text: "isb", Fence: "isb"}},
		{"ldr w0, [x1, #12]", "200c40b9", Instruction{Kind: Load, Text: "ldr", Address: 0x200c}},
		{"ldrsb x0, [x1, x2]", "2068a238", Instruction{Kind: Load, Text: "ldr", Address: 0x5000}},
		{"str d0, [x1, w2, sxtw #3]", "20d822fc", Instruction{Kind: Store, Text: "str", Address: 0x1a000}},
		{"str q0, [x1, #32]", "2008803d", Instruction{Kind: Store, Text: "str", Address: 0x2020}},
		{"stur x0, [x1, #-8]", "20801ff8", Instruction{Kind: Store, Text: "str", Address: 0x1ff8}},
		{"str x0, [x1], #8", "208400f8", Instruction{Kind: Store, Text: "str", Address: 0x2000}},
		{"stp x0, x1, [sp, #-16]!", "e007bfa9", Instruction{Kind: Store, Text: "stp", Address: 0x1fff0}},
		{"prfm pstl1keep, [x1]", "300080f9", Instruction{}},
		{"ldarb w0, [x3]", "60fcdf08", Instruction{Kind: Load, Text: "ldar", Acquire: true, Address: 0x4000}},
		{"ldapr w0, [x3]", "60c0bfb8", Instruction{Kind: Load, Text: "ldapr", AcquirePC: true, Address: 0x4000}},
		{"ldapur w0, [x3, #4]", "60404099", Instruction{Kind: Load, Text: "ldapur", AcquirePC: true, Address: 0x4004}},
		{"ldxr w0, [x3]", "607c5f88", Instruction{Kind: LoadExclusive, Text: "ldxr", Address: 0x4000}},
		{"cas w0, w1, [x3]", "617ca088", Instruction{Kind: Atomic, Text: "cas", Address: 0x4000}},
		{"ldadd w0, w1, [x3]", "610020b8", Instruction{Kind: Atomic, Text: "ldadd", Address: 0x4000}},
		{"stlr x0, [x3]", "60fc9fc8", Instruction{Kind: Store, Text: "stlr", Release: true, Address: 0x4000}},
		{"stlur w0, [x3, #-4]", "60c01f99", Instruction{Kind: Store, Text: "stlur", Release: true, Address: 0x3ffc}},
		{"ldaxr w0, [x3]", "60fc5f88", Instruction{Kind: LoadExclusive, Text: "ldaxr", Acquire: true, Address: 0x4000}},
		{"stlxr w8, w1, [x3]", "61fc0888", Instruction{Kind: StoreExclusive, Text: "stlxr", Release: true, Address: 0x4000, Success: &ExclusiveSuccess{[]byte{0, 0x20, 0, 0}, 8, math.MaxUint64, 0}}},
		{"stxrb w8, wzr, [x3]", "7f7c0808", Instruction{Kind: StoreExclusive, Text: "stxr", Address: 0x4000, Success: &ExclusiveSuccess{[]byte{0}, 8, math.MaxUint64, 0}}},
		{"casal x0, x1, [x3]", "61fce0c8", Instruction{Kind: Atomic, Text: "casal", Acquire: true, Release: true, Address: 0x4000}},
		{"casl w0, w1, [x3]", "61fca088", Instruction{Kind: Atomic, Text: "casl", Release: true, Address: 0x4000}},
		{"swpa w0, w1, [x3]", "6180a0b8", Instruction{Kind: Atomic, Text: "swpa", Acquire: true, Address: 0x4000}},
		{"ldaddal w0, wzr, [x3]", "7f00e0b8", Instruction{Kind: Atomic, Text: "ldaddal to xzr", Acquire: true, Release: true, DiscardsResult: true, Address: 0x4000}},
		{"ldlar w0, [x3]", "607cdf88", Instruction{Kind: Unrecognized, Text: ".inst 0x88df7c60"}},
		{"svc #0", "010000d4", Instruction{Kind: SystemCall, Text: "svc"}},
		{"add x0, x1, x2", "2000028b", Instruction{}},
	})
}

func TestDecodePPC64_AssembledCode(t *testing.T) {
	assertDecoding(t, DecodePPC64, []decoderCase{
		{"sync", "ac04007c", Instruction{Text: "sync", Fence: "sync"}},
		{"lwsync", "ac04207c", Instruction{Text: "lwsync", Fence: "lwsync"}},
		{"isync", "2c01004c", Instruction{Text: "isync", Fence: "isync"}},
		{"eieio", "ac06007c", Instruction{Text: "eieio", Fence: "eieio"}},
		{"ptesync", "ac04407c", Instruction{Kind: Unrecognized, Text: ".inst 0x7c4004ac"}},
		{"lwa 3, -8(4)", "faff64e8", Instruction{Kind: Load, Text: "lwa", Address: 0x4ff8}},
		{"stwx 3, 4, 5", "2e29647c", Instruction{Kind: Store, Text: "stwx", Address: 0xb000}},
		{"stfd 1, 16(4)", "100024d8", Instruction{Kind: Store, Text: "stfd", Address: 0x5010}},
		{"lwarx 3, 0, 5", "2828607c", Instruction{Kind: LoadExclusive, Text: "lwarx", Address: 0x6000}},
		{"stwcx. 3, 0, 5", "2d29607c", Instruction{Kind: StoreExclusive, Text: "stwcx.", Address: 0x6000, Success: &ExclusiveSuccess{[]byte{0, 0x40, 0, 0}, conditionRegister, 0xE0000000, 0x20000000}}},
		{"li 3, 1", "01006038", Instruction{Text: "li"}},
		{"twi 0, 3, 0", "0000030c", Instruction{Text: "twi", IsConditional: true}},
		{"bne 0, .+8", "08008240", Instruction{Text: "bc", IsConditional: true}},
		{"bc 20, 0, .+8", "08008042", Instruction{Text: "bc"}},
		{"blr", "2000804e", Instruction{Text: "bclr"}},
		{"sc", "02000044", Instruction{Kind: SystemCall, Text: "sc"}},
	})
}

func TestDecodeRISCV64_AssembledCode(t *testing.T) {
	assertDecoding(t, DecodeRISCV64, []decoderCase{
		{"fence rw,w", "0f001003", Instruction{Text: "fence rw,w", Fence: "fence rw,w"}},
		{"fence r,rw", "0f003002", Instruction{Text: "fence r,rw", Fence: "fence r,rw"}},
		{"fence iorw,iorw", "0f00f00f", Instruction{Text: "fence rw,rw", Fence: "fence rw,rw"}},
		{"fence w,r", "0f002001", Instruction{Text: "fence w,r", Fence: "fence w,r"}},
		{"fence.tso", "0f003083", Instruction{Text: "fence.tso", Fence: "fence.tso"}},
		{"fence.i", "0f100000", Instruction{}},
		{"fence io,io", "0f00c00c", Instruction{}},
		{"lbu x5, -1(x6)", "8342f3ff", Instruction{Kind: Load, Text: "lbu", Address: 0x6fff}},
		{"sd x5, -40(x6)", "233c53fc", Instruction{Kind: Store, Text: "sd", Address: 0x6fd8}},
		{"fsw f1, 100(x6)", "27221306", Instruction{Kind: Store, Text: "fsw", Address: 0x7064}},
		{"c.lw x8, 68(x9)", "e040", Instruction{Kind: Load, Text: "a compressed load", Address: 0xa044}},
		{"c.sd x8, 200(x10)", "60e5", Instruction{Kind: Store, Text: "a compressed store", Address: 0xb0c8}},
		{"lr.w.aq x5, (x6)", "af220314", Instruction{Kind: LoadExclusive, Text: "lr.w.aq", Acquire: true, Address: 0x7000}},
		{"sc.w.rl x7, x5, (x6)", "af23531a", Instruction{Kind: StoreExclusive, Text: "sc.w.rl", Release: true, Address: 0x7000, Success: &ExclusiveSuccess{[]byte{0, 0x60, 0, 0}, 7, math.MaxUint64, 0}}},
		{"lr.w.rl x5, (x6)", "af220312", Instruction{Kind: LoadExclusive, Text: "lr.w.rl", Address: 0x7000}},
		{"sc.w.aq x7, x5, (x6)", "af23531c", Instruction{Kind: StoreExclusive, Text: "sc.w.aq", Address: 0x7000, Success: &ExclusiveSuccess{[]byte{0, 0x60, 0, 0}, 7, math.MaxUint64, 0}}},
		{"amoadd.d.aqrl x5, x7, (x6)", "af327306", Instruction{Kind: Atomic, Text: "amoadd.d.aqrl", Acquire: true, Release: true, Address: 0x7000}},
		{"amoswap.w x5, x7, (x6)", "af227308", Instruction{Kind: Atomic, Text: "amoswap.w", Address: 0x7000}},
		{"ecall", "73000000", Instruction{Kind: SystemCall, Text: "ecall"}},
	})
}

func TestDecodeS390X_AssembledCode(t *testing.T) {
	assertDecoding(t, DecodeS390X, []decoderCase{
		{"bcr 14, %r0", "07e0", Instruction{Text: "bcr 14,0", Fence: "bcr"}},
		{"bcr 15, %r0", "07f0", Instruction{Text: "bcr 15,0", Fence: "bcr"}},
		{"bcr 0, %r0", "0700", Instruction{Text: "bcr"}},
		{"bcr 15, %r14", "07fe", Instruction{Text: "bcr"}},
		{"st %r1, 12(%r2,%r3)", "5012300c", Instruction{Kind: Store, Text: "st", Address: 0x700c}},
		{"lg %r1, -8(%r3)", "e3103ff8ff04", Instruction{Kind: Load, Text: "lg", Address: 0x3ff8}},
		{"mvghi 16(%r3), 1", "e54830100001", Instruction{Kind: Store, Text: "mvghi", Address: 0x4010}},
		{"xc 8(16,%r3), 8(%r3)", "d70f30083008", Instruction{Kind: Store, Text: "xc", Address: 0x4008}},
		{"csg %r1, %r2, 8(%r3)", "eb1230080030", Instruction{Kind: Atomic, Text: "csg", Fence: "bcr", Address: 0x4008}},
		{"laa %r1, %r2, 4(%r3)", "eb12300400f8", Instruction{Kind: Atomic, Text: "laa", Address: 0x4004}},
		{"asi 4(%r3), 1", "eb013004006a", Instruction{Kind: Atomic, Text: "asi", Address: 0x4004}},
		{"la %r1, 4(%r3)", "41103004", Instruction{Text: "la", Address: 0x4004}},
		{"svc 0", "0a00", Instruction{Kind: SystemCall, Text: "svc"}},
	})
}

func TestDecodePPC64_DataflowReachesBranch(t *testing.T) {
	load := decodeHex(t, DecodePPC64, "00006480")        // lwz 3, 0(4)
	compare := decodeHex(t, DecodePPC64, "0018037f")     // cmpw 6, 3, 3
	branch := decodeHex(t, DecodePPC64, "04009a40")      // bne 6, .+4
	otherBranch := decodeHex(t, DecodePPC64, "04008240") // bne 0, .+4
	assert.True(t, compare.Sources.Intersects(load.Destinations))
	assert.True(t, branch.Sources.Intersects(compare.Destinations))
	assert.False(t, otherBranch.Sources.Intersects(compare.Destinations))
}

func TestDecodePPC64_DataflowHasNoFalseDependency(t *testing.T) {
	const loadR0, loadR5, loadF1, compareR3 = "00000480", "0000a480", "000024c8", "0018037f"
	for name, c := range map[string]struct{ producer, middle, consumer string }{
		"lwzx 3, 0, 5 does not read r0": {loadR0, "2e28607c", compareR3},
		"isel 3, 0, 5 does not read r0": {loadR0, "9e28607c", compareR3},
		"dcbt 3, 5 does not write r3":   {loadR5, "2c2a037c", compareR3},
		"mtfprd 1, 5 overwrites f1":     {loadF1, "6601257c", "000801ff"},    // fcmpu 6, 1, 1
		"mtcr 5 overwrites cr6":         {compareR3, "20f1af7c", "04009a40"}, // bne 6, .+4
		"crclr 26 overwrites cr6's bit": {compareR3, "82d15a4f", "04009a40"},
	} {
		dependents, middle := decodeHex(t, DecodePPC64, c.producer).Destinations, decodeHex(t, DecodePPC64, c.middle)
		dependents = dependents.Assign(middle.Destinations, middle.Sources.Intersects(dependents))
		assert.False(t, decodeHex(t, DecodePPC64, c.consumer).Sources.Intersects(dependents), name)
	}
}
