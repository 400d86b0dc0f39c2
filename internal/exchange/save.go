package exchange

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"labeler/internal/question"
)

// CheckDestination refuses a path that Save would refuse, so that nobody waits for predictions first.
// Nothing is replaced unless overwrite is set, and a folder with anything in it never is.
func CheckDestination(path string, format Format, overwrite bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(filepath.Clean(path))); err != nil {
			return question.Errorf(question.NotFound, "there is no folder %s to write into", filepath.Dir(filepath.Clean(path)))
		}
	case err != nil:
		return err
	case savesFolder(path, format):
		if entries, err := os.ReadDir(path); err != nil || len(entries) > 0 {
			return question.Errorf(question.Conflict, "%s exists; name a new or empty folder", path)
		}
	case info.IsDir():
		return question.Errorf(question.Conflict, "%s is a folder; name a file, such as %s", path, filepath.Join(path, format.FileName))
	case info.Mode().IsRegular() && info.Size() > 0 && !overwrite:
		return question.Errorf(question.Conflict, "%s exists; name another file, or replace it with --force", path)
	}
	return nil
}

func savesFolder(path string, format Format) bool {
	return format.Name == formatFolders && !strings.EqualFold(filepath.Ext(path), ".zip")
}

// Save writes the export under a temporary name, and gives it the path only once it is whole.
func (x *Export) Save(path string, overwrite bool) error {
	if err := CheckDestination(path, x.Format, overwrite); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return createFile(path, os.O_WRONLY, x.Write) // a pipe or a device, which cannot be replaced
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	partial := filepath.Join(filepath.Dir(path), ".labeler-export-"+rand.Text())
	defer os.RemoveAll(partial)
	if savesFolder(path, x.Format) {
		err = x.saveFolder(partial)
	} else {
		err = createFile(partial, newFile, x.Write)
	}
	if err != nil {
		return err
	}
	if err := CheckDestination(path, x.Format, overwrite); err != nil {
		return err
	}
	if savesFolder(path, x.Format) {
		_ = os.Remove(path) // it is absent or empty; if it stays, Rename says so
	}
	return os.Rename(partial, path)
}

func (x *Export) saveFolder(dir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	// A root keeps a bucket's key such as ../x from leading out of the folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return writeFolders(x, func(name string, content []byte) error {
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		return root.WriteFile(name, content, 0o666)
	})
}

const newFile = os.O_WRONLY | os.O_CREATE | os.O_EXCL

func createFile(path string, flags int, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return err
	}
	if err = write(file); err == nil && flags == newFile {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// Write streams the export. Class folders come as a zip archive.
func (x *Export) Write(w io.Writer) error {
	buffered := bufio.NewWriterSize(w, 1<<16)
	if err := x.Format.write(x, buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
