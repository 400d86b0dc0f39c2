package features

import "fmt"

// OpenShardsOf reads a directory of shards, and refuses those that another model made.
func OpenShardsOf(root string, origin Origin) (Table, error) {
	count, err := countShards(root)
	if err != nil {
		return nil, err
	}
	if m, err := readManifest(Shard{0, count}.Dir(root)); err == nil && m.Origin != origin {
		return nil, fmt.Errorf("the shards in %s were made by the model %s, not by %s", root, m.Model, origin.Model)
	}
	return openShards(root)
}
