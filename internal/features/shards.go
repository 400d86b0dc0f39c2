package features

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// MaxShards is the most pieces into which a run can be split.
const MaxShards = 10_000

// shardsHeldOpen is the most shards whose files fit within the usual limit on open files.
const shardsHeldOpen = 128

const shardDirFormat = "shard-%d-of-%d"

// Shard is one of Count pieces of a folder. Index runs from 0.
type Shard struct{ Index, Count int }

// UnmarshalText reads I/N. N/N is taken for 0/N, so a scheduler may count from 0 or from 1.
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || index < 0 || index > count || count < 1 || count > MaxShards {
		return fmt.Errorf("%q is not a shard: write I/N, such as 0/8, with I at most N and N at most %d", text, MaxShards)
	}
	*s = Shard{index % count, count}
	return nil
}

// String names the shard for schedulers that count from 0 and from 1.
func (s Shard) String() string {
	if s.Index == 0 {
		return fmt.Sprintf("0/%[1]d (or %[1]d/%[1]d)", s.Count)
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Holds says whether a file belongs to the shard. It depends on the path alone,
// so files added between two shards' runs move no other.
func (s Shard) Holds(path string) bool {
	hash := HashOf([]byte(norm.NFC.String(path)))
	return int(binary.LittleEndian.Uint32(hash[:])%uint32(s.Count)) == s.Index
}

// Dir returns the directory of the shard's cache inside the run's directory.
func (s Shard) Dir(root string) string {
	return filepath.Join(root, fmt.Sprintf(shardDirFormat, s.Index, s.Count))
}

// shards is a table whose row r is row r / len(pieces) of piece r % len(pieces).
type shards struct {
	pieces []*Cache
	rows   map[Hash]int
}

func openShards(root string) (Table, error) {
	count, err := countShards(root)
	if err != nil {
		return nil, err
	}
	var pieces []*Cache
	var missing []string
	for index := range count {
		dir := Shard{index, count}.Dir(root)
		m, err := readManifest(dir)
		var piece *Cache
		if err == nil {
			piece = newCache(dir, m.Origin)
			piece.sampled = max(sampledRows/count, sampleRuns)
			piece.opensEachTime = count > shardsHeldOpen
			piece.isShard = true
			err = piece.Reload()
		}
		switch {
		case errors.Is(err, os.ErrNotExist):
			missing = append(missing, Shard{index, count}.String()+" is missing")
		case err != nil:
			return nil, err
		case m.FinishedRows == nil || *m.FinishedRows > piece.Len():
			missing = append(missing, Shard{index, count}.String()+" is unfinished or damaged")
		case len(pieces) > 0 && m.Origin != pieces[0].origin:
			return nil, fmt.Errorf("%s and %s were made with different models or precisions: embed all shards with the same --model and --precision",
				pieces[0].dir, piece.dir)
		default:
			pieces = append(pieces, piece)
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("in %s, shard %s: run labeler embed with that --shard", root, strings.Join(missing, ", shard "))
	}
	s := shards{slices.DeleteFunc(pieces, func(c *Cache) bool { return c.Len() == 0 }), map[Hash]int{}}
	for i, piece := range s.pieces {
		for hash, row := range piece.rows {
			s.rows[hash] = int(row)*len(s.pieces) + i
		}
		piece.rows = map[Hash]int32{} // one map for all is enough
	}
	return s, nil
}

func countShards(root string) (int, error) {
	entries, err := os.ReadDir(root)
	if err != nil {
		return 0, err
	}
	count := 0
	for _, entry := range entries {
		var s Shard
		if _, err := fmt.Sscanf(entry.Name(), shardDirFormat, &s.Index, &s.Count); err != nil || s.Count < 1 || s.Count > MaxShards {
			continue
		}
		if count != 0 && s.Count != count {
			return 0, fmt.Errorf("%s mixes a run of %d shards with one of %d: keep one of them", root, count, s.Count)
		}
		count = s.Count
	}
	if count == 0 {
		return 0, fmt.Errorf("%s holds no shards: labeler embed --shard I/N --out DIR makes them", root)
	}
	return count, nil
}

func (s shards) Shapes() []Shape {
	if len(s.pieces) == 0 {
		return nil
	}
	return s.pieces[0].Shapes()
}

func (s shards) Find(hash Hash, _ string) (int, bool) {
	row, ok := s.rows[hash]
	return row, ok
}

func (s shards) Row(view, row int) []float32 {
	return s.pieces[row%len(s.pieces)].Row(view, row/len(s.pieces))
}

func (s shards) Mend(remake MendFunc) {
	for _, piece := range s.pieces {
		piece.Mend(remake)
	}
}
