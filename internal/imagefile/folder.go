package imagefile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Folder is the Source for a directory on this machine.
type Folder string

// Open starts to read a file.
func (f Folder) Open(_ context.Context, name string) (io.ReadCloser, Stamp, error) {
	file, err := os.Open(f.join(name))
	if err != nil {
		if _, notLink := os.Readlink(f.join(name)); notLink == nil && errors.Is(err, fs.ErrNotExist) {
			err = errors.New("it is a link to a file that is not there")
		}
		return nil, Stamp{}, err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, Stamp{}, err
	}
	return file, stampOf(file.Name(), info), nil
}

func (f Folder) join(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func stampOf(path string, info fs.FileInfo) Stamp {
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(path, info)}
}

func (f Folder) stamp(name string) (Stamp, error) {
	path := f.join(name)
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}, err
	}
	return stampOf(path, info), nil
}

// Walk visits each directory once. Links are followed after all real directories, so that files keep
// their real paths; a link to a directory that holds it, or that holds the folder, is not followed.
func (f Folder) Walk(ctx context.Context, visit func(Entry)) error {
	root, err := filepath.Abs(string(f))
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return err
	}
	w := walker{folder: f, visit: visit, visited: map[string]bool{}}
	if err := w.directory(ctx, "", root); err != nil {
		return err
	}
	for i := 0; i < len(w.links); i++ {
		link := w.links[i]
		if target, err := filepath.EvalSymlinks(link.real); err == nil && !holds(target, link.real) && !holds(target, root) {
			w.subdirectory(ctx, link.name, target)
		}
	}
	return ctx.Err()
}

func holds(dir, file string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}

type link struct{ name, real string }

type walker struct {
	folder  Folder
	visit   func(Entry)
	visited map[string]bool
	links   []link
}

func (w *walker) subdirectory(ctx context.Context, name, realPath string) {
	if err := w.directory(ctx, name, realPath); err != nil {
		w.visit(Entry{Path: name, Err: err})
	}
}

func (w *walker) directory(ctx context.Context, name, realPath string) error {
	if w.visited[realPath] || ctx.Err() != nil {
		return ctx.Err()
	}
	w.visited[realPath] = true
	entries, err := os.ReadDir(realPath)
	for _, entry := range entries {
		if hidden(entry.Name()) || ctx.Err() != nil {
			continue
		}
		child, mode := path.Join(name, entry.Name()), entry.Type()
		linked := mode&fs.ModeSymlink != 0
		if linked {
			mode = 0 // a broken link is a file that cannot be read
			if info, err := os.Stat(w.folder.join(child)); err == nil {
				mode = info.Mode()
			}
		}
		switch {
		case mode.IsDir() && linked:
			w.links = append(w.links, link{child, filepath.Join(realPath, entry.Name())})
		case mode.IsDir():
			w.subdirectory(ctx, child, filepath.Join(realPath, entry.Name()))
		case mode&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) == 0 && KindOf(child) != Other:
			w.visit(Entry{Path: child, Stamp: func() (Stamp, error) { return w.folder.stamp(child) }})
		}
	}
	return err
}
