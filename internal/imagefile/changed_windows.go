package imagefile

import (
	"io/fs"
	"os"
	"syscall"

	"github.com/djherbis/times"
	"golang.org/x/sys/windows"
)

// changeTime needs a handle on Windows. One for the attributes alone hinders no other program.
func changeTime(path string, info fs.FileInfo) int64 {
	// Moving a file's content to the cloud counts as a change, and reading it again would fetch it back.
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); !ok || data.FileAttributes&windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS != 0 {
		return 0
	}
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return 0
	}
	file := os.NewFile(uintptr(handle), path)
	defer file.Close()
	all, err := times.StatFile(file)
	if err != nil {
		return 0
	}
	return all.ChangeTime().UnixNano()
}
