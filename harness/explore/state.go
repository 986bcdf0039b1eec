package explore

import (
	"jmmcheck/harness/explore/ppo"
	"jmmcheck/harness/explore/symexec"
	"jmmcheck/models"
)

// Execution is the execution graph that one worker builds. A Visitor receives it when it
// is complete, and must not retain it.
type Execution struct {
	graph             models.Graph
	nodes             []node // parallel to graph.Nodes
	threads           []thread
	locations         []location        // parallel to graph.CO
	readers           [][]models.NodeID // the loads of each location that have an rf edge
	conditionalStores []models.NodeID
	properties        pathProperties
	closure           transitiveClosure
	propagation       propagationState
	// incrementalChecker is nil unless the axioms have one.
	incrementalChecker models.IncrementalChecker
	// hasOtherAxioms is set if the axioms have a checker of any kind.
	hasOtherAxioms bool

	// decisionIDs has a unique ID for each rf edge and each conditional store's result
	// chosen so far, in order. Element 0 is a sentinel for values that depend on no decision.
	decisionIDs    []uint64
	lastDecisionID uint64
	// skeletonVersion changes whenever the threads' paths or co may have changed.
	skeletonVersion uint64
	// pendingNode is the unresolved load or conditional store that stopped the last evaluation.
	pendingNode models.NodeID
	// mayHaveCycle is set once the search has left out a graph that a promise might allow.
	mayHaveCycle bool
	// These three are empty unless the model is a language.
	speculations   []speculatedLoad
	promisedStores []models.NodeID
	tornValues     []tornValue
	// evaluationDepth is the number of loads whose evaluation is in progress.
	evaluationDepth int

	// remainingReads has the loads of the skeleton that no branch needed, in the order of their resolution.
	remainingReads []models.NodeID
	scCache        scCache

	trees        *symexec.TreeCache
	axioms       *models.Axioms
	ppoTable     *ppo.Table
	ppoBySegment []*ppo.Segment // lock-free cache of ppoTable, indexed by segment ID
}

// casResult is the result of a conditional store. Other nodes have the zero value.
type casResult uint8

const (
	casSucceeded casResult = iota
	casUndecided
	casFailed           // the comparison failed
	casFailedSpuriously // a weak compare-and-swap failed although the values were equal
)

type node struct {
	*symexec.Node
	order *ppo.Node
	// vertex represents the node in the global order. It is the node itself, except that
	// the store of an indivisible RMW is represented by its load.
	vertex models.NodeID
	// insertionIndex numbers the stores to a location in the order of their insertion into
	// co; the initial value is 0. For a deferred load, it is the number of rejected stores,
	// which are those with a lower insertionIndex.
	insertionIndex int16
	casResult      casResult
	// pair is the other node of a load-exclusive and a store-exclusive, if isPaired is set.
	isPaired bool
	pair     models.NodeID
	// decisionIndex is the index in Execution.decisionIDs of the node's rf edge or casResult.
	decisionIndex int16
	// speculationNumber is the 1-based index of a speculated load in Execution.speculations, or 0.
	speculationNumber     int16
	isSpeculationExcluded bool
	candidateCount        int16 // valid only in sortByCandidateCount
	// mayHaveSibling is false only if a load is the only one of its thread from its location.
	mayHaveSibling bool
}

type thread struct {
	segment *symexec.Segment
	order   *ppo.Segment
	nodes   []models.NodeID
	exprs   []cachedExpr
	// halted is set once the thread has branched on uninitialised memory.
	halted bool
}

func (t *thread) isRunning() bool { return t.segment.CanContinue() && !t.halted }

type location struct {
	// minCoIndex is the index of the last store when the clock last advanced. Later loads and
	// stores cannot precede that store.
	minCoIndex int
}

func (x *Execution) resetGraph(trees *symexec.TreeCache, axioms *models.Axioms, table *ppo.Table, wordsPerRow int) {
	if x.axioms != axioms {
		if x.incrementalChecker = nil; axioms.NewIncrementalChecker != nil {
			x.incrementalChecker = axioms.NewIncrementalChecker()
		}
	}
	x.trees, x.axioms, x.ppoTable = trees, axioms, table
	x.hasOtherAxioms = axioms.NewIncrementalChecker != nil || axioms.NewExtraChecker != nil || axioms.Propagation != nil
	x.graph.Nodes, x.nodes, x.threads = x.graph.Nodes[:0], x.nodes[:0], x.threads[:0]
	clear(x.ppoBySegment)
	x.ppoBySegment = x.ppoBySegment[:0]
	x.graph.CO, x.locations = resizeSlice(x.graph.CO, len(trees.Locations)), resizeSlice(x.locations, len(trees.Locations))
	x.readers = resizeSlice(x.readers, len(trees.Locations))
	x.propagation.resetChecker(axioms)
	x.propagation.isCurrent = false
	for i := range x.locations {
		x.graph.CO[i], x.readers[i] = x.graph.CO[i][:0], x.readers[i][:0]
	}
	if x.closure.resetRows(wordsPerRow); x.incrementalChecker != nil {
		x.incrementalChecker.ResetGraph(&x.graph, x.closure.getCapacity())
	}
	x.decisionIDs, x.promisedStores, x.properties, x.mayHaveCycle = x.decisionIDs[:0], nil, 0, false
	x.pushDecision()
}

func (x *Execution) getSegmentOrder(s *symexec.Segment) *ppo.Segment {
	for s.ID >= len(x.ppoBySegment) {
		x.ppoBySegment = append(x.ppoBySegment, nil)
	}
	if x.ppoBySegment[s.ID] == nil {
		x.ppoBySegment[s.ID] = x.ppoTable.GetOrder(s)
	}
	return x.ppoBySegment[s.ID]
}

// getCoIndex returns the position of store in co. The initial value has index 0.
func (x *Execution) getCoIndex(store models.NodeID) int {
	if store == models.InitialNode {
		return 0
	}
	return int(x.graph.Nodes[store].CoIndex)
}

// getStoreAt is the inverse of getCoIndex. It returns NoNode if coIndex is out of range.
func (x *Execution) getStoreAt(loc int32, coIndex int) models.NodeID {
	switch co := x.graph.CO[loc]; {
	case coIndex == 0:
		return models.InitialNode
	case coIndex > len(co):
		return models.NoNode
	default:
		return co[coIndex-1]
	}
}
