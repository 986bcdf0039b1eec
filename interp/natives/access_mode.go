package natives

import (
	"strings"

	"jmmcheck/interp"
	"jmmcheck/interp/arith"
	"jmmcheck/interp/policy"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// operation is the kind of an access, independent of its memory order.
type operation uint8

const (
	opGet operation = iota
	opSet
	opCompareAndSet
	opWeakCompareAndSet
	opCompareAndExchange
	opGetAndSet
	opGetAndAdd
	opGetAndBitwiseOr
	opGetAndBitwiseAnd
	opGetAndBitwiseXor
)

var operationNames = [...]string{
	"get", "set", "compareAndSet", "weakCompareAndSet", "compareAndExchange",
	"getAndSet", "getAndAdd", "getAndBitwiseOr", "getAndBitwiseAnd", "getAndBitwiseXor",
}

// accessMode is an access mode of VarHandle, or its equivalent in Unsafe.
type accessMode struct {
	operation
	order interp.Order
}

func (m accessMode) isOrdered() bool { return m.order != interp.Order{} }

// parseAccessMode parses the name of a VarHandle method, such as getAndAddRelease.
func parseAccessMode(name string) (accessMode, bool) {
	for i, prefix := range operationNames {
		if suffix, ok := strings.CutPrefix(name, prefix); ok {
			if order, ok := operation(i).parseOrder(suffix); ok {
				return accessMode{operation(i), order}, true
			}
		}
	}
	return accessMode{}, false
}

func (op operation) parseOrder(suffix string) (interp.Order, bool) {
	category := "atomic"
	if op <= opSet {
		category = operationNames[op]
	}
	switch category + suffix {
	case "get", "set":
		return interp.Order{}, true
	case "getOpaque":
		return interp.Order{Mode: models.Opaque, Site: policy.OpaqueGet}, true
	case "setOpaque":
		return interp.Order{Mode: models.Opaque, Site: policy.OpaquePut}, true
	case "getAcquire":
		return interp.Order{Mode: models.Acquire, Site: policy.AcquireGet}, true
	case "setRelease":
		return interp.Order{Mode: models.Release, Site: policy.ReleasePut}, true
	case "getVolatile":
		return interp.Order{Mode: models.Volatile, Site: policy.VolatileHandleGet}, true
	case "setVolatile":
		return interp.Order{Mode: models.Volatile, Site: policy.VolatileHandlePut}, true
	case "atomic":
		return interp.Order{Mode: models.Volatile, Site: policy.AtomicVolatile}, true
	case "atomicAcquire":
		return interp.Order{Mode: models.Acquire, Site: policy.AtomicAcquire}, true
	case "atomicRelease":
		return interp.Order{Mode: models.Release, Site: policy.AtomicRelease}, true
	case "atomicPlain": // atomicity requires coherence, so the mode is Opaque
		return interp.Order{Mode: models.Opaque, Site: policy.AtomicPlain}, true
	}
	return interp.Order{}, false
}

// countOperands returns the number of arguments that follow the variable's coordinates.
func (op operation) countOperands() int {
	switch op {
	case opGet:
		return 0
	case opCompareAndSet, opWeakCompareAndSet, opCompareAndExchange:
		return 2
	}
	return 1
}

// getResultType returns the result type of op on a variable of type variableType.
func (op operation) getResultType(vm *interp.VM, variableType *interp.Class) *interp.Class {
	switch op {
	case opSet:
		return vm.GetPrimitiveClass(interp.Void)
	case opCompareAndSet, opWeakCompareAndSet:
		return vm.GetPrimitiveClass(interp.Boolean)
	}
	return variableType
}

// isSupportedFor reports whether VarHandle defines op for variables of type kind.
func (op operation) isSupportedFor(kind interp.Kind) bool {
	switch {
	case op == opGetAndAdd:
		return kind != interp.Boolean && kind != interp.Ref
	case op > opGetAndAdd:
		return kind <= interp.Int || kind == interp.Long
	}
	return true
}

// isSupportedInView reports whether a byte view handle defines op for elements of
// type kind. Views have fewer atomic operations than fields and arrays.
func (op operation) isSupportedInView(kind interp.Kind) bool {
	switch {
	case op >= opGetAndAdd:
		return kind == interp.Int || kind == interp.Long
	case op > opSet:
		return kind.Size() >= interp.Int.Size()
	}
	return true
}

// getUpdateFunc returns the function that the read-modify-write op applies, or nil
// for an exchange.
func (op operation) getUpdateFunc(kind interp.Kind) program.Func {
	switch {
	case op == opGetAndSet:
		return nil
	case op == opGetAndBitwiseOr:
		return arith.Or
	case op == opGetAndBitwiseAnd:
		return arith.And
	case op == opGetAndBitwiseXor:
		return arith.Xor
	case kind == interp.Long:
		return arith.Ladd
	case kind == interp.Float:
		return arith.Fadd
	case kind == interp.Double:
		return arith.Dadd
	}
	return arith.Iadd
}

// mayFailSpuriously returns false in the retry loop of a striped counter. A failure there only
// selects another cell, and the first selection already covers any cell.
func mayFailSpuriously(t *interp.Thread) bool {
	const stripedClass = "java/util/concurrent/atomic/Striped64"
	for caller := range t.ListCallers() {
		if !strings.HasPrefix(caller.Class.Name, stripedClass) {
			break
		}
		if caller.Name == "longAccumulate" || caller.Name == "doubleAccumulate" {
			t.VM().RecordAssumption("An update of a LongAdder or another striped counter has at most one spurious failure of a weak compare-and-set.")
			return false
		}
	}
	return true
}

// executeAccess executes m on location atomically.
func (m accessMode) executeAccess(t *interp.Thread, location interp.Location, operands []value) value {
	switch m.operation {
	case opGet:
		return t.Load(location, m.order)
	case opSet:
		t.Store(location, m.order, operands[0])
		return value{}
	case opCompareAndSet, opWeakCompareAndSet, opCompareAndExchange:
		old, succeeded := m.compareAndSwap(t, location, operands[0], operands[1])
		if m.operation == opCompareAndExchange {
			return old
		}
		return succeeded
	}
	return t.Update(location, m.order, m.getUpdateFunc(location.Kind), operands[0])
}

// compareAndSwap covers both of HotSpot's implementations for a variable narrower than an int. C2
// may emit one atomic. Other code runs a Java method, which fails after only a volatile load.
func (m accessMode) compareAndSwap(t *interp.Thread, location interp.Location, expected, v value) (old, succeeded value) {
	if size := location.Kind.Size(); size < interp.Int.Size() && t.Choose(2) != 0 {
		load := interp.Order{Mode: m.order.Mode, Site: policy.VolatileHandleGet}
		if load.Mode == models.Release {
			load.Mode = models.Opaque
		}
		old = t.Load(location, load)
		if t.BranchOnCondition(func(a, b uint64) uint64 { return arith.Ne((a^b)<<(64-8*size), 0) }, old, expected) {
			return old, value{}
		}
	}
	return t.CompareAndSwap(location, m.order, expected, v, m.operation == opWeakCompareAndSet && mayFailSpuriously(t))
}

func newFenceNative(mode models.Mode, site policy.Site) interp.Native {
	return func(t *interp.Thread, _ []value) (value, error) {
		t.Fence(interp.Order{Mode: mode, Site: site})
		return value{}, nil
	}
}

// listFenceNatives returns the fences under both their VarHandle and Unsafe names.
func listFenceNatives() methodTable {
	acquire, release := newFenceNative(models.Acquire, policy.AcquireFence), newFenceNative(models.Release, policy.ReleaseFence)
	return methodTable{
		"fullFence":    newFenceNative(models.Volatile, policy.FullFence),
		"acquireFence": acquire, "loadFence": acquire,
		"releaseFence": release, "storeFence": release,
		"loadLoadFence":   newFenceNative(models.LoadLoadOnly, policy.LoadLoadFence),
		"storeStoreFence": newFenceNative(models.StoreStoreOnly, policy.StoreStoreFence),
	}
}
