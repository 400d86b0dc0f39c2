package video

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// noStamp stands for a timestamp that the file does not give.
const noStamp = math.MinInt64

// entry is a frame, or the packet that should hold one.
type entry struct {
	stamp int64
	key   bool
}

// listing is the entries of a film, with the first complaint that reading them drew.
type listing struct {
	entries   []entry
	complaint string
}

func parseStamp(text string) int64 {
	stamp, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return noStamp
	}
	return stamp
}

// listPackets reads the file without decoding it.
func (h *Header) listPackets(ctx context.Context) (listing, error) {
	args := append([]string{"-select_streams", "V:0", "-of", "csv=p=0", "-show_entries", "packet=pts,dts,flags"}, input(h.Path)...)
	return list(ctx, "ffprobe", args, MaxFrames+1, func(entries []entry, line string) []entry {
		fields := strings.Split(line, ",")
		// D marks a packet that an edit of the film has cut away.
		if len(fields) < 3 || strings.Contains(fields[2], "D") {
			return entries
		}
		stamp := parseStamp(fields[0])
		if stamp == noStamp && !h.reordered {
			stamp = parseStamp(fields[1])
		}
		return append(entries, entry{stamp, strings.Contains(fields[2], "K")})
	})
}

// listFrames decodes up to limit frames.
func (h *Header) listFrames(ctx context.Context, limit int) (listing, error) {
	// Each frame prints its stamp and "frame=1". A key frame then does so again, with "key=1".
	filters := printing("frame", 1) + ",select=key," + printing("key", 1) + ",select=0"
	args := slices.Concat([]string{"-nostdin", "-copyts", "-skip_loop_filter", "all"}, input(h.Path),
		[]string{"-map", "0:V:0", "-vf", filters, "-f", "null", "-"})
	var stamp int64
	return list(ctx, "ffmpeg", args, limit, func(entries []entry, line string) []entry {
		if match := stampLine.FindStringSubmatch(line); match != nil {
			stamp = parseStamp(match[1])
		} else if line == "frame=1" {
			entries = append(entries, entry{stamp: stamp})
		} else if last := len(entries) - 1; line == "key=1" && last >= 0 && entries[last].stamp == stamp {
			entries[last].key = true
		}
		return entries
	})
}

func list(ctx context.Context, program string, args []string, limit int, add func([]entry, string) []entry) (l listing, err error) {
	p, err := start(ctx, program, nil, args...)
	if err != nil {
		return l, err
	}
	for lines := bufio.NewScanner(p); len(l.entries) < limit && lines.Scan(); {
		l.entries = add(l.entries, lines.Text())
	}
	if len(l.entries) == limit {
		p.stop()
	} else {
		err = p.wait()
	}
	l.complaint = p.complaint
	if reason, failed := errors.AsType[failure](err); failed && len(l.entries) > 0 {
		l.complaint = string(reason)
		err = nil
	}
	if len(l.entries) > MaxFrames {
		err = fmt.Errorf("the video is over the limit of %d million frames", MaxFrames/1_000_000)
	}
	return l, err
}
