package labelfile

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"labeler/internal/question"
	"labeler/internal/scratch"
)

// CheckDestination refuses a path that Save would refuse, so that nobody waits for predictions first.
// Nothing is replaced unless overwrite is set, and a folder with anything in it never is.
func (f Format) CheckDestination(path string, overwrite bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(filepath.Clean(path))); err != nil {
			return question.Errorf(question.NotFound, "there is no folder %s to write into", filepath.Dir(filepath.Clean(path)))
		}
	case err != nil:
		return err
	case f.savesFolder(path):
		if entries, err := os.ReadDir(path); err != nil || len(entries) > 0 {
			return question.Errorf(question.Conflict, "%s exists; name a new or empty folder", path)
		}
	case info.IsDir():
		return question.Errorf(question.Conflict, "%s is a folder; name a file, such as %s", path, filepath.Join(path, f.FileName))
	case info.Mode().IsRegular() && info.Size() > 0 && !overwrite:
		return question.Errorf(question.Conflict, "%s exists; name another file, or replace it with --force", path)
	}
	return nil
}

func (f Format) savesFolder(path string) bool {
	return f.writeFiles != nil && !strings.EqualFold(filepath.Ext(path), ".zip")
}

// Save writes the export under a temporary name, and gives it the path only once it is whole.
func (f Format) Save(path string, overwrite bool, c *Content) error {
	write := func(w io.Writer) error { return f.Write(w, c) }
	if err := f.CheckDestination(path, overwrite); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return createFile(path, os.O_WRONLY, write) // a pipe or a device, which cannot be replaced
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	temporary, err := scratch.Beside(path)
	if err != nil {
		return err
	}
	defer temporary.Close()
	partial := temporary.Path("export")
	if f.savesFolder(path) {
		err = f.saveFolder(partial, c)
	} else {
		err = createFile(partial, newFile, write)
	}
	if err != nil {
		return err
	}
	if err := f.CheckDestination(path, overwrite); err != nil {
		return err
	}
	if f.savesFolder(path) {
		_ = os.Remove(path) // it is absent or empty; if it stays, Replace says so
	}
	return scratch.Replace(partial, path)
}

func (f Format) saveFolder(dir string, c *Content) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	// A root keeps a bucket's key such as ../x from leading out of the folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return f.writeFiles(c, func(name string, content []byte) error {
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil || strings.HasSuffix(name, "/") {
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

// storeFile stores one file of a format that has several. Its name has forward slashes, and ends in one for an empty folder.
type storeFile func(name string, content []byte) error

func (f Format) writeArchive(w io.Writer, c *Content) error {
	archive := zip.NewWriter(w)
	now := time.Now()
	if err := archive.SetComment(pick(f.Name == formatFolders && !c.Split, archiveComment, "")); err != nil {
		return err
	}
	err := f.writeFiles(c, func(name string, content []byte) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: now})
		if err == nil {
			_, err = member.Write(content)
		}
		return err
	})
	if err != nil {
		return err
	}
	return archive.Close()
}
