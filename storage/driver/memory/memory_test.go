package memory

import (
	"testing"

	"billet/storage/storagetest"
)

func TestConformance(t *testing.T) { storagetest.Run(t, Engine, "memory:") }
