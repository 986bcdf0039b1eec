// Package summary defines the summary of AbstractQueuedSynchronizer: the subclass's own
// tryAcquire and tryRelease run, and a blocking event replaces the JDK's wait queue.
// Package natives implements it. See docs/spin-loops.md.
package summary

import (
	"slices"

	"jmmcheck/interp/classfile"
	"jmmcheck/interp/classpath"
	"jmmcheck/models/program"
)

// The internal names of the summarised classes.
const (
	IntSynchronizerClass  = "java/util/concurrent/locks/AbstractQueuedSynchronizer"
	LongSynchronizerClass = "java/util/concurrent/locks/AbstractQueuedLongSynchronizer"
)

// QueueField is the field that holds a synchronizer's queue word.
const QueueField = "waitQueue"

// Level says how much of the wait queue a VM omits. A higher level omits more.
type Level uint8

// The levels.
const (
	// RealCode runs the JDK's queue.
	RealCode Level = iota
	// AtomicQueue keeps each queue in one word.
	AtomicQueue
	// NoQueue is AtomicQueue, but a thread enters the queue of one of the JDK's own classes only
	// if it is signalled, or stays blocked and could block others.
	NoQueue
)

// Features is a set of parts of the JDK's queue code.
type Features uint8

// The parts.
const (
	ExclusiveMode Features = 1 << iota
	SharedMode
	Conditions
)

// Controller decides whether a search may keep its Level. Its methods may be called concurrently.
type Controller interface {
	// RecordUse reports that a thread has waited in a summary of the features of jdk.
	// Until the first call, every level is equivalent to RealCode.
	RecordUse(features Features, jdk *classpath.JDK)
	// LimitLevel reports that a thread could distinguish a level above limit from RealCode.
	LimitLevel(limit Level)
}

// Options configures the summaries of one VM. The zero value selects RealCode.
type Options struct {
	Level      Level
	Controller Controller
}

// ThreadState is the state of the summaries in one run of a thread.
type ThreadState struct {
	// MayHaveParked is set once the thread has passed a point at which the JDK's code can park.
	MayHaveParked bool
	// FirstIn is the synchronizer that the thread is acquiring as the first in its queue, or 0.
	FirstIn uint64
	// ConditionNode is the node of the thread's latest wait on a condition.
	ConditionNode program.Value
	// IsSignalled is set from when that wait sees its signal until it reacquires. Ticket is then valid.
	IsSignalled bool
	Ticket      program.Value
}

// AddQueueField returns source, with QueueField added to the summarised classes.
func AddQueueField(source classpath.Source) classpath.Source { return queueFieldSource{source} }

type queueFieldSource struct{ classpath.Source }

func (s queueFieldSource) Class(name string) (*classfile.Class, error) {
	class, err := s.Source.Class(name)
	if err != nil || name != IntSynchronizerClass && name != LongSynchronizerClass {
		return class, err
	}
	extended := *class
	extended.Fields = append(slices.Clip(class.Fields), &classfile.Field{
		Flags: classfile.AccPrivate | classfile.AccVolatile | classfile.AccTransient | classfile.AccSynthetic,
		Name:  QueueField, Descriptor: "J", Type: "J",
	})
	return &extended, nil
}
