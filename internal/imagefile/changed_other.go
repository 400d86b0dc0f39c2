//go:build !windows

package imagefile

import (
	"io/fs"

	"github.com/djherbis/times"
)

func changeTime(_ string, info fs.FileInfo) int64 {
	if all := times.Get(info); all.HasChangeTime() {
		return all.ChangeTime().UnixNano()
	}
	return 0
}
