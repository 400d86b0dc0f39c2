// Package migrations holds the database's schema as numbered SQL files.
package migrations

import "embed"

// Files are applied in order by the db package.
//
//go:embed *.sql
var Files embed.FS
