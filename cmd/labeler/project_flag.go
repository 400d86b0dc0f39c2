package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"labeler/internal/db"
)

const projectSuffix = ".labeler"

type projectFlag struct {
	Project string `placeholder:"DIR" help:"The project's directory. By default <name of IMAGES>.labeler here, or the only *.labeler here."`
}

// dirFor returns the directory of the project on an image folder or bucket. It need not exist yet.
func (f projectFlag) dirFor(images string) (string, error) {
	if f.Project != "" {
		return f.Project, nil
	}
	if _, bucket, isURL := strings.Cut(images, "://"); isURL {
		bucket, _, _ = strings.Cut(bucket, "?")
		return path.Base(bucket) + projectSuffix, nil
	}
	folder, err := filepath.Abs(images)
	return strings.Trim(filepath.Base(folder), `/\`) + projectSuffix, err
}

// existingDir returns the directory of a project that has been created already.
func (f projectFlag) existingDir() (string, error) {
	if f.Project != "" {
		if _, err := os.Stat(filepath.Join(f.Project, db.FileName)); err != nil {
			return "", fmt.Errorf("%s is not a project: %w", f.Project, err)
		}
		return f.Project, nil
	}
	databases, err := filepath.Glob(filepath.Join("*"+projectSuffix, db.FileName))
	if err != nil {
		return "", err
	}
	dirs := make([]string, len(databases))
	for i, database := range databases {
		dirs[i] = filepath.Dir(database)
	}
	switch len(dirs) {
	case 0:
		return "", errors.New("there is no project here: name one with --project, or create one with `labeler serve IMAGES`")
	case 1:
		return dirs[0], nil
	}
	return "", fmt.Errorf("there are several projects here (%s): name one with --project", strings.Join(dirs, ", "))
}

// projectName is what pages and reports call the project in a directory.
func projectName(dir string) string { return strings.TrimSuffix(filepath.Base(dir), projectSuffix) }
