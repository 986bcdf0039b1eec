package interp

import (
	"errors"
	"runtime"
	"slices"

	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/policy"
	"jmmcheck/models/program"
)

// classState is the initialisation state of a class (JVMS 5.5).
type classState uint8

const (
	loaded classState = iota
	initializing
	initialized
	erroneous
)

const initializerError = "java/lang/ExceptionInInitializerError"

// IsInitialized reports whether the class's initialiser has completed.
func (c *Class) IsInitialized() bool { return c.state == initialized }

// InitializeClass runs the initialisers of c and its supertypes that have not run yet. For an
// instrumented thread they are hoisted into the initial state, except in the SharedMetadata tier.
func (t *Thread) InitializeClass(c *Class) error {
	switch {
	case c.state == initialized && c.cycleOwner != nil:
		return t.checkCycleEntry(c)
	case c.state == initialized:
		return nil
	case t.memory == nil:
		return t.initializeClassConcrete(c)
	case t.searchMode == policy.SharedMetadata && c.mayRunApplicationInitializer():
		return t.initializeClassShared(c)
	}
	err := t.RunInInitialState(func(concrete *Thread) error { return concrete.initializeClassConcrete(c) })
	// Threads race to observe the failure first, which hoisting cannot model.
	if exception, ok := errors.AsType[*JavaException](err); ok {
		if c.IsApplicationClass {
			return ErrNeedsSharedMetadata
		}
		return &program.UnsupportedError{Reason: "initialising " + c.String() + " failed: " + exception.Error()}
	}
	return err
}

// checkCycleEntry precedes a use of c, which the initialiser of c.cycleOwner has instantiated. That cycle
// has one order, unless code outside both classes can be the first to use c.
func (t *Thread) checkCycleEntry(c *Class) error {
	switch caller := t.findInnermostClass(); {
	case caller == c || caller == c.cycleOwner:
	case t.initTracker != nil:
		t.initTracker.recordOrderDependence()
	case t.memory != nil && t.searchMode != policy.SharedMetadata:
		t.vm.needsSharedMetadata = true
		return ErrNeedsSharedMetadata
	}
	return nil
}

// findInnermostClass returns the class of the innermost frame that runs bytecode, or nil.
func (t *Thread) findInnermostClass() *Class {
	for caller := range t.ListCallers() {
		return caller.Class
	}
	return nil
}

// mayRunApplicationInitializer reports whether initialising c could run application code.
// If not, its timing is unobservable, and sharing its state would only add barriers.
func (c *Class) mayRunApplicationInitializer() bool {
	if c == nil || !c.IsApplicationClass || c.state == initialized {
		return false
	}
	hasInitializer := func(c *Class) bool { return c.FindDeclaredMethod(cf.ClassInitializerName, "()V") != nil }
	return hasInitializer(c) || c.Super.mayRunApplicationInitializer() || slices.ContainsFunc(c.collectInterfaces(nil), hasInitializer)
}

func (t *Thread) initializeClassConcrete(c *Class) error {
	for c.state == initializing && c.initializingThread != t {
		if err := t.yieldToOtherThreads(); err != nil {
			return err
		}
	}
	switch c.state {
	case initializing:
		t.initTracker.recordReentry(c)
		return nil
	case initialized:
		return nil
	case erroneous:
		return t.throwPriorInitFailure(c)
	}
	c.state, c.initializingThread = initializing, t
	err := t.initTracker.trackInitializer(c, func() error {
		if err := t.setConstantValues(c); err != nil {
			return err
		}
		return t.runInitializers(c)
	})
	c.state, c.initializingThread = initialized, nil
	if err != nil {
		c.state = erroneous
		if _, isException := errors.AsType[*JavaException](err); !isException {
			c.initError = err
		}
	}
	return err
}

func (t *Thread) throwPriorInitFailure(c *Class) error {
	if c.initError != nil {
		return c.initError
	}
	return t.Throw("java/lang/"+noClassDefFoundError, "Could not initialize class "+c.String())
}

// yieldToOtherThreads lets other concrete threads run while t waits for one of them.
func (t *Thread) yieldToOtherThreads() error {
	if yield := t.vm.options.Hooks.Yield; yield != nil {
		return yield(t)
	}
	runtime.Gosched()
	return t.countStep()
}

// setConstantValues stores the ConstantValue attributes of c's static fields. No thread can
// observe those fields earlier.
func (t *Thread) setConstantValues(c *Class) error {
	for _, field := range c.Fields {
		if field.IsStatic() && field.ConstantValue != 0 {
			value, err := t.ResolveConstant(c, field.ConstantValue)
			if err != nil {
				return err
			}
			cell := field.Cell(0)
			t.vm.writeMemory(uint64(cell.Addr), cell.Size, value.Bits)
		}
	}
	return nil
}

// runInitializers initialises c's supertypes, and runs its <clinit>.
func (t *Thread) runInitializers(c *Class) error {
	if c.Super != nil && !c.IsInterface() {
		if err := t.InitializeClass(c.Super); err != nil {
			return err
		}
		for _, super := range c.collectInterfaces(nil) {
			if slices.ContainsFunc(super.File.Methods, isDefaultMethod) {
				if err := t.InitializeClass(super); err != nil {
					return err
				}
			}
		}
	}
	clinit := c.FindDeclaredMethod(cf.ClassInitializerName, "()V")
	if clinit == nil || !clinit.IsStatic() {
		return nil
	}
	_, err := t.Call(clinit)
	if exception, ok := errors.AsType[*JavaException](err); ok && !exception.Class.isSubclassOfName("java/lang/Error") {
		return t.throwNewException(initializerError, exception.Error(), "(Ljava/lang/Throwable;)V", exception.Object)
	}
	return err
}

func isDefaultMethod(m *cf.Method) bool { return !m.Flags.Has(cf.AccAbstract | cf.AccStatic) }
