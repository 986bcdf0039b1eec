// Package jmm is the Java memory model: JLS 17.4 and 17.5, with the VarHandle
// modes, and with "no dependency cycle" instead of the causality rules.
//
// Plain accesses have only happens-before consistency. Opaque adds coherence.
// Acquire, release, volatile and the fences synchronise as in RC11 (rc11.cat in
// herdtools7 7.58), without its axiom that po | rf is acyclic, which real hardware
// violates.
//
// The model uses access modes and ignores barriers. It does not describe hardware
// and has no operational model.
package jmm

import "jmmcheck/models"

// Axioms returns the model's axioms. Callers must not modify them.
func Axioms() *models.Axioms { return &axioms }

// No out-of-thin-air values: acyclic rf | addr | data | ctrl; [W].
// Checker implements the remaining axioms.
var axioms = models.Axioms{
	PPORules: []models.Rule{
		{Name: "address dependency", From: models.Loads, Relation: models.Address, To: models.Accesses},
		{Name: "data dependency", From: models.Loads, Relation: models.Data, To: models.Stores},
		{Name: "control dependency", From: models.Loads, Relation: models.Control, To: models.Stores},
	},
	GlobalRelations:       models.RFE | models.RFI,
	SpuriousFailure:       true,
	MonotonicInBarriers:   true,
	NewExtraChecker:       func() models.Checker { return new(Checker) },
	NewIncrementalChecker: func() models.IncrementalChecker { return new(incrementalChecker) },
}

// Checker checks graphs that satisfy atomicity and have no dependency cycle, as all
// hardware-consistent graphs do. The zero value is usable. It is not safe for concurrent use.
type Checker struct {
	*models.Graph
	relationArena
	// hb is happens-before: row b contains each node a with (a, b) in hb.
	hb        relation
	scChecker models.SCChecker
	// ignoresOverwrittenWrites restricts sw to the writes that a read observes, as in C++.
	ignoresOverwrittenWrites bool
}

// IsConsistent reports whether Java allows g.
func (c *Checker) IsConsistent(g *models.Graph) bool { return c.FindViolatedAxiom(g) == "" }

// DescribeViolation is FindViolatedAxiom for a report. It also states whether g is
// inconsistent only because a volatile write synchronises with reads of later writes.
func (c *Checker) DescribeViolation(g *models.Graph) string {
	axiom := c.FindViolatedAxiom(g)
	if axiom != "" && (&Checker{ignoresOverwrittenWrites: true}).IsConsistent(g) {
		return axiom + "; this rests only on JLS 17.4.4, by which a volatile write synchronises with every later read of " +
			"its variable, not only with a read that sees it as in C++"
	}
	return axiom
}

// FindViolatedAxiom describes the first axiom that g violates, or returns "" if g is consistent.
func (c *Checker) FindViolatedAxiom(g *models.Graph) string {
	// Fast path: most executions meet one of these two sufficient conditions.
	if c.Graph = g; c.isCoherentWithoutSynchronization() || c.scChecker.IsConsistent(g) {
		return ""
	}
	c.reset(len(g.Nodes))
	c.hb = c.buildHappensBefore()
	switch {
	case !c.hb.isIrreflexive() || !c.checkNoFutureReads():
		return "a read sees a write that it happens before"
	case !c.checkNoOverwrittenReads():
		return "a read misses a write that happens before it"
	case !c.checkWriteOrder():
		return "a write overwrites one that it happens before"
	case !c.checkCoherence():
		return "accesses to one variable, opaque or stronger, disagree on the order of its writes"
	case !c.checkSCOrder():
		return "the volatile accesses and full fences have no consistent total order"
	case !c.checkFinalFields():
		return "a read through a final field misses a write made before the constructor ended"
	}
	return ""
}
