from setuptools import find_packages, setup

# The training configs live at the top, where spaCy projects keep them, and ship in the package.
setup(
    packages=[*find_packages(include=["spacy_wsd_gcn*"]), "spacy_wsd_gcn.configs"],
    package_dir={"spacy_wsd_gcn": "spacy_wsd_gcn", "spacy_wsd_gcn.configs": "configs"},
)
