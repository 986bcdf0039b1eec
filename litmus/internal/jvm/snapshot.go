package jvm

import (
	"errors"

	"jmmcheck/interp"
	"jmmcheck/interp/heap"
	"jmmcheck/interp/inspect"
	"jmmcheck/interp/natives"
	"jmmcheck/litmus"
	"jmmcheck/models"
	"jmmcheck/models/program"
)

const (
	// messageThread runs the getMessage method of an uncaught exception.
	messageThread = program.MaxThreads - 1
	// maxMessageAttempts bounds the calls of getMessage that end by modifying initial memory.
	maxMessageAttempts = 16
)

type snapshot struct {
	*inspect.Snapshot
	machine *Machine
}

// NewSnapshot implements litmus.JavaDebugInfo.
func (m *Machine) NewSnapshot(accesses []program.CompletedAccess) litmus.Snapshot {
	return snapshot{inspect.NewSnapshot(m.VM, accesses), m}
}

func (s snapshot) FindCellName(addr models.Addr, sourceID program.SourceID) (string, bool) {
	if role, owner, found := natives.FindThreadCell(s.VM, addr); found {
		return "the " + role + " of " + s.machine.ThreadName(owner), true
	}
	return s.Snapshot.FindCellName(addr, sourceID)
}

func (s snapshot) DescribeException(err error) string {
	return s.machine.describeException(err, s.Read)
}

// describeException formats the uncaught exception that err reports, as read shows it. It
// returns "" if err reports none.
func (m *Machine) describeException(err error, read func(program.Cell) uint64) string {
	uncaught, ok := errors.AsType[*interp.UncaughtExceptionError](err)
	if !ok {
		return ""
	}
	callGetMessage := func(getMessage *interp.Method, exception heap.Ref) (message string, ok bool) {
		for range maxMessageAttempts {
			err := m.VM.Run(messageThread, interp.NewFinalStateMemory(read), m.mode, func(t *interp.Thread) error {
				text, err := t.Call(getMessage, interp.Value{Bits: exception})
				if err == nil && t.Branch(text) != 0 {
					message, err = t.ReadString(text)
				}
				return err
			})
			if !errors.Is(err, program.ErrRestart) {
				return message, err == nil
			}
			m.needsRestart = true
		}
		return "", false
	}
	return inspect.Memory{VM: m.VM, Read: read}.FormatException(uncaught.Object, uncaught.UnwoundFrames, callGetMessage)
}

// completeFault returns err with the whole description of its uncaught exception, if it has one.
func (m *Machine) completeFault(err error, read func(program.Cell) uint64) error {
	fault, isFault := errors.AsType[*program.FaultError](err)
	if description := m.describeException(err, read); isFault && description != "" {
		return &program.FaultError{Outcome: fault.Outcome, Detail: description}
	}
	return err
}
