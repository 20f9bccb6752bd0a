from setuptools import find_packages, setup

# The workflow lives at the top of the repository, and is installed as spacy_admul/project/.
setup(
    packages=[*find_packages(include=["spacy_admul*"]), "spacy_admul.project"],
    package_dir={"spacy_admul.project": "."},
    package_data={
        "": ["templates/*"],
        "spacy_admul": ["py.typed", "weights/*/*", "paraphrase/data/*"],
        "spacy_admul.project": ["project.yml", "configs/*", "labels/*", "labels/*/*"],
    },
    include_package_data=False,
)
