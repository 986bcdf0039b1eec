package heap

import "jmmcheck/models/program"

// Site identifies the code that allocates an object.
type Site uint64

// NoSite makes an AddressAllocator return the address that its TLAB yields.
const NoSite Site = 0

type siteKey struct {
	thread program.ThreadID
	site   Site
	size   uint64
}

// siteAddressTable gives the n-th object of a site the same address in every run of a thread. A
// search then meets each object once, and not once for each total size of the objects before it.
type siteAddressTable struct {
	addresses map[siteKey][]Ref
	usedBytes map[program.ThreadID]uint64
}

// getAddress returns the address of the object at index, which is at most the number known for key.
func (t *siteAddressTable) getAddress(key siteKey, index int) (Ref, error) {
	addresses := t.addresses[key]
	if index < len(addresses) {
		return addresses[index], nil
	}
	if t.addresses == nil {
		t.addresses, t.usedBytes = map[siteKey][]Ref{}, map[program.ThreadID]uint64{}
	}
	offset := t.usedBytes[key.thread]
	if offset+key.size > uint64(program.ArenaSize) {
		return 0, ErrOutOfMemory
	}
	ref := uint64(key.thread.ArenaBase()) + offset
	t.addresses[key], t.usedBytes[key.thread] = append(addresses, ref), offset+key.size
	return ref, nil
}
