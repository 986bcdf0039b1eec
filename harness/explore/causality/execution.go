// Package causality decides which cycles of dependencies and rf a compiler can cause.
//
// A compiler may perform a store before a load that it syntactically depends on, if the store
// is certain anyway. As in JLS 17.4.8, the evidence is another execution: a store may be
// promised if it also occurs in an execution that is already known to be allowed, and that
// differs only in the loads which the store itself affects. docs/java-model.md has the rules.
package causality

import (
	"jmmcheck/models"
	"jmmcheck/models/program"
)

// Execution is a complete graph that satisfies every axiom of Java but causality.
type Execution interface {
	Graph() *models.Graph
	HappensBefore(a, b models.NodeID) bool
	// IsOrderedBefore reports whether a equals b, or precedes it by dependencies, fences and
	// the rf edges of loads that are not speculated.
	IsOrderedBefore(a, b models.NodeID) bool
	// AppendDependencies appends the loads that directly precede id by a dependency or a fence.
	AppendDependencies(loads []models.NodeID, id models.NodeID) []models.NodeID
	// GetPredecessors returns the bit set of each a for which IsOrderedBefore(a, id) holds.
	GetPredecessors(id models.NodeID) []uint64
	// GetInstruction identifies the access id.
	GetInstruction(id models.NodeID) Instruction
	// IdentifyLoad returns the instance of load, and FindLoad is its inverse. It may return NoNode.
	IdentifyLoad(load models.NodeID) LoadInstance
	FindLoad(instance LoadInstance) models.NodeID
	// GetAccessValue returns the value that id loads or stores.
	GetAccessValue(id models.NodeID) uint64
	// CanSpeculate reports whether load can get a value before it has an rf edge.
	CanSpeculate(load models.NodeID) bool
}

// Instruction identifies the accesses of one thread to one cell by one instruction of its code.
// Unlike a NodeID, it is the same in all executions.
type Instruction struct {
	Thread   program.ThreadID
	SourceID program.SourceID
	Addr     models.Addr
}

func (i Instruction) appendKey(key []byte) []byte {
	return appendNumbers(key, uint64(i.Thread), uint64(i.SourceID), uint64(i.Addr))
}

// LoadInstance identifies a load in any execution.
type LoadInstance struct {
	Instruction
	// Occurrence is the number of earlier loads by Instruction.
	Occurrence int
}

// Promise is a store, identified by its effect: any store of Value to Addr by Thread fulfils it.
type Promise struct {
	Thread program.ThreadID
	Addr   models.Addr
	Value  uint64
}

func getPromise(x Execution, store models.NodeID) Promise {
	instruction := x.GetInstruction(store)
	return Promise{instruction.Thread, instruction.Addr, x.GetAccessValue(store)}
}

// isRacyRead reports whether id is a load of a store that does not happen before it.
func isRacyRead(x Execution, g *models.Graph, id models.NodeID) bool {
	n := &g.Nodes[id]
	return n.From >= 0 && g.Nodes[n.From].Thread != n.Thread && !x.HappensBefore(n.From, id)
}

func isAcquireLoad(n *models.Node) bool {
	return n.Kind == models.Load && n.Mode >= models.Acquire && n.Mode != models.Release
}

// appendCauses appends the accesses that directly determine whether id occurs, and its value.
func appendCauses(x Execution, causes []models.NodeID, id models.NodeID) []models.NodeID {
	if source := x.Graph().Nodes[id].From; source >= 0 {
		causes = append(causes, source)
	}
	return x.AppendDependencies(causes, id)
}

// findLoadStoreFence returns the last fence that keeps the earlier loads of its thread before
// store, or NoNode.
func findLoadStoreFence(g *models.Graph, store models.NodeID) models.NodeID {
	id := store
	for id != models.NoNode && (g.Nodes[id].Kind != models.Fence || g.Nodes[id].Mode.GetFenceOrder()&models.LoadStore == 0) {
		id = g.Nodes[id].Prev
	}
	return id
}
