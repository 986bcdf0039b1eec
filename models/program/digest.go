package program

import "hash/maphash"

// Digest is a 128-bit hash of a description. The zero value is that of the empty description.
type Digest [2]uint64

var digestSeeds = [...]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// HashWords returns the digest of four words.
func HashWords(words [4]uint64) Digest {
	return Digest{maphash.Comparable(digestSeeds[0], words), maphash.Comparable(digestSeeds[1], words)}
}

// AppendWords extends the sequence that d describes.
func (d *Digest) AppendWords(a, b uint64) { *d = HashWords([4]uint64{d[0], d[1], a, b}) }

// AppendDigest extends the sequence that d describes with another description.
func (d *Digest) AppendDigest(other Digest) { d.AppendWords(other[0], other[1]) }

// AddElement extends the multiset that d describes.
func (d *Digest) AddElement(tag, key uint64, value Digest) {
	d.AddMultiset(HashWords([4]uint64{tag, key, value[0], value[1]}))
}

// AddMultiset adds the elements of other to the multiset that d describes.
func (d *Digest) AddMultiset(other Digest) { d[0], d[1] = d[0]+other[0], d[1]+other[1] }

// RemoveMultiset reverts AddMultiset.
func (d *Digest) RemoveMultiset(other Digest) { d[0], d[1] = d[0]-other[0], d[1]-other[1] }

// ComputeProduct describes the multiset d with each element paired with other, which must be pseudo-random.
func (d *Digest) ComputeProduct(other Digest) Digest { return Digest{d[0] * other[0], d[1] * other[1]} }
