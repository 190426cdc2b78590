"""pgxn_meta.py VERSION MAINTAINER: prints PGXN's META.json."""

import json
import sys

version, maintainer = sys.argv[1:]
meta = {
    "name": "smote",
    "abstract": "Rebalance and synthesise training data inside the database",
    "version": version,
    "maintainer": maintainer,
    "license": "unknown",
    "provides": {
        "smote": {"file": "pg_ext/smote.control.in", "docfile": "README.md", "version": version}
    },
    "prereqs": {"runtime": {"requires": {"PostgreSQL": "14.0.0"}}},
    "tags": ["machine learning", "imbalanced data", "oversampling", "synthetic data"],
    "meta-spec": {"version": "1.0.0"},
}
print(json.dumps(meta, indent=2))
