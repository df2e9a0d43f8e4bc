title: Chinese word sense disambiguation
description: >-
  Run a workflow with `spacy project run NAME`. All but `train` need `spacy project assets` first.

workflows:
  # Train a sense model on this repository's own examples, into training/train.
  train: [prepare-written, fit-written]
  # Train on a public corpus, into training/NAME, and write the scores to metrics/NAME.json.
  semeval: [convert-semeval, fit-semeval, score-semeval]
  healthwsd: [convert-healthwsd, fit-healthwsd, score-healthwsd]
  resume: [convert-resume, fit-resume]
  weibo: [convert-weibo, fit-weibo]
  srl: [convert-srl, fit-srl]
  reverse: [convert-reverse, fit-reverse, score-reverse]
  # Rebuild the built-in sense models. It takes hours, and goes on after its last finished command.
  rebuild: [prepare-builtin, fit-first, self-label, fit-encoder, relabel, fit-default, label-for-fast, fit-fast]
  # The same, over the shipped encoder of default. Run `entities` afterwards.
  refit: [prepare-builtin, relabel, fit-default, label-for-fast, fit-fast]
  # Rebuild the other built-in models. They need it after `rebuild`, which replaces their encoders.
  entities: [prepare-entities, fit-entities, score-entities]
  roles: [convert-roles, fit-roles, export-roles]
  # Rebuild the built-in lookup, and score it.
  lookup: [fit-lookup, score-lookup]
  # Score the built-in models.
  builtin: [convert-semeval, convert-micls, score-builtin]
  # Repeat the experiments of docs/paper.md. These take hours.
  paper: [convert-semeval, convert-healthwsd, run-ablations, write-tables]
  seeds: [convert-semeval, convert-healthwsd, run-seeds, write-tables]
  recipes: [convert-semeval, run-recipes, write-tables]

# To change one: spacy project run semeval . --vars.gpu_id 0
vars:
  gpu_id: -1
  bfloat16: false  # On a CPU that has this type, true makes fit-encoder three times as fast.
  encoder: google-bert/bert-base-chinese
  vectors: zh_core_web_md
  parser: zh_core_web_sm
  cache: training/cache.sqlite
  moedict: https://github.com/g0v/moedict.tw
  moedict_commit: 3b405903197eab2f22dbe69408226f63cf100425

directories: [assets, corpus, training, metrics]

# Put no quotation marks in a script: on Windows they would become part of the argument.
commands:
  # Senses
  - name: prepare-written
    help: Turn the built-in inventory into a corpus
    script: [python -m scripts.prepare_builtin corpus/written --written]
    deps: [scripts/prepare_builtin.py, spacy_wsd_gcn/data/inventory, spacy_wsd_gcn/data/counterexamples.txt]
    outputs: [corpus/written]
  - name: fit-written
    help: Train the network of the built-in model on that corpus, over a frozen encoder
    script:
      - python -m spacy train configs/builtin.cfg --output training/train --gpu-id ${vars.gpu_id}
        --paths.train corpus/written/train.jsonl --paths.dev corpus/written/dev.jsonl
        --paths.inventory corpus/written/inventory.jsonl --paths.cache ${vars.cache} --vars.steps 700
        --vars.tuned_layers 0
    deps: [configs/builtin.cfg, corpus/written]
    outputs: [training/train/model-best]

  - name: prepare-builtin
    help: Join the labels of real uses to their text, and add the inventory's examples
    script: [python -m scripts.prepare_builtin corpus/builtin]
    deps: [scripts/prepare_builtin.py, annotation/labels/senses, spacy_wsd_gcn/data/inventory]
    outputs: [corpus/builtin/train.jsonl]
  - name: fit-first
    help: Train a first model on those labels
    script:
      - python -m spacy train configs/builtin.cfg --output training/first --gpu-id ${vars.gpu_id}
        --paths.train corpus/builtin/train.jsonl --paths.dev corpus/builtin/dev.jsonl --vars.steps 700
        --paths.inventory corpus/builtin/inventory.jsonl --paths.cache ${vars.cache}
        --vars.tuned_layers 0 --training.before_update.algorithm null
    deps: [configs/builtin.cfg, corpus/builtin/train.jsonl]
    outputs: [training/first/model-last]
  - name: self-label
    help: Have it label the other words of the same texts
    script:
      - python -m scripts.self_label training/first/model-last corpus/builtin/train.jsonl
        corpus/builtin/self-labelled.jsonl
    deps: [training/first/model-last]
    outputs: [corpus/builtin/self-labelled.jsonl]
  - name: fit-encoder
    help: Tune the encoder of default under a first network, and write both into the package
    script:
      - python -m spacy train configs/builtin.cfg --output training/encoder --gpu-id ${vars.gpu_id}
        --paths.train corpus/builtin/self-labelled.jsonl --paths.dev corpus/builtin/dev.jsonl
        --paths.inventory corpus/builtin/inventory.jsonl --paths.cache ${vars.cache} --vars.bfloat16 ${vars.bfloat16}
        --components.wsd_gcn.model.projection 0
      - python -m scripts.finish_builtin training/encoder/model-last corpus/builtin default
    deps: [configs/builtin.cfg, corpus/builtin/self-labelled.jsonl]
    outputs: [spacy_wsd_gcn/data/encoders/default.safetensors]
  - name: relabel
    help: Have the package's default label the other words of the same texts
    script: [python -m scripts.self_label default corpus/builtin/train.jsonl corpus/builtin/relabelled.jsonl]
    deps: [spacy_wsd_gcn/data/encoders/default.safetensors, corpus/builtin/train.jsonl]
    outputs: [corpus/builtin/relabelled.jsonl]
  - name: fit-default
    help: Train the network of default over that encoder, and write it into the package
    script:
      - python -m spacy train configs/builtin.cfg --output training/default --gpu-id ${vars.gpu_id}
        --paths.train corpus/builtin/relabelled.jsonl --paths.dev corpus/builtin/dev.jsonl
        --paths.inventory corpus/builtin/inventory.jsonl --paths.cache ${vars.cache} --vars.steps 2400
        --vars.tuned_layers 0 --components.wsd_gcn.model.encoder.pretrained default
      - python -m scripts.finish_builtin training/default/model-last corpus/builtin default
    deps: [configs/builtin.cfg, corpus/builtin/relabelled.jsonl]
    outputs: [spacy_wsd_gcn/data/models/wsd_gcn/default]
  - name: label-for-fast
    help: Have default label those texts, and more
    script: [python -m scripts.self_label default corpus/builtin/train.jsonl corpus/builtin/for-fast.jsonl --student]
    deps: [spacy_wsd_gcn/data/models/wsd_gcn/default]
    outputs: [corpus/builtin/for-fast.jsonl]
  - name: fit-fast
    help: Train the built-in model fast on them, and write it into the package
    script:
      - python -m spacy train configs/fast.cfg --output training/fast --gpu-id ${vars.gpu_id}
        --paths.train corpus/builtin/for-fast.jsonl --paths.dev corpus/builtin/dev.jsonl
        --paths.inventory corpus/builtin/inventory.jsonl --paths.cache ${vars.cache}
      - python -m scripts.finish_builtin training/fast/model-last corpus/builtin fast
    deps: [configs/fast.cfg, corpus/builtin/for-fast.jsonl]
    outputs: [spacy_wsd_gcn/data/models/wsd_gcn/fast]

  - name: convert-semeval
    help: Convert SemEval-2007 Task 5, and split off a dev set
    script: [python -m scripts.convert_corpus semeval]
    deps: [scripts/convert_corpus.py, assets/semeval2007]
    outputs: [corpus/semeval]
  - name: fit-semeval
    help: Train on the whole training set, so the dev score is of seen data
    script:
      - python -m spacy train configs/default.cfg --output training/semeval --gpu-id ${vars.gpu_id}
        --vars.encoder ${vars.encoder} --paths.cache ${vars.cache} --paths.train corpus/semeval/all.jsonl
        --paths.dev corpus/semeval/dev.jsonl --paths.inventory senses/semeval.tsv --vars.steps 490 --vars.window 128
        --components.wsd_gcn.model.cloze true
    deps: [configs/default.cfg, corpus/semeval, senses/semeval.tsv]
    outputs: [training/semeval/model-best]
  - name: score-semeval
    help: Score that pipeline on the test set
    script:
      - python -m spacy_wsd_gcn evaluate corpus/semeval/test.jsonl --model training/semeval/model-best
        --output metrics/semeval.json
  - name: fit-semeval-dev
    help: Train and score with the dev set held out
    script:
      - python -m spacy train configs/default.cfg --output training/semeval-dev --gpu-id ${vars.gpu_id}
        --vars.encoder ${vars.encoder} --paths.cache ${vars.cache} --paths.train corpus/semeval/train.jsonl
        --paths.dev corpus/semeval/dev.jsonl --vars.steps 216
      - python -m spacy_wsd_gcn evaluate corpus/semeval/test.jsonl --model training/semeval-dev/model-best
        --output metrics/semeval-dev.json
    deps: [configs/default.cfg, corpus/semeval]
    outputs: [training/semeval-dev/model-best, metrics/semeval-dev.json]

  - name: convert-healthwsd
    help: Convert Chinese HealthWSD
    script: [python -m scripts.convert_corpus healthwsd]
    deps: [scripts/convert_corpus.py, assets/healthwsd]
    outputs: [corpus/healthwsd]
  - name: fit-healthwsd
    help: Train on it
    script:
      - python -m spacy train configs/default.cfg --output training/healthwsd --gpu-id ${vars.gpu_id}
        --vars.encoder ${vars.encoder} --paths.cache ${vars.cache} --paths.train corpus/healthwsd/train.jsonl
        --paths.dev corpus/healthwsd/dev.jsonl --paths.inventory senses/healthwsd.tsv --vars.steps 644
        --components.wsd_gcn.model.cloze true
    deps: [configs/default.cfg, corpus/healthwsd, senses/healthwsd.tsv]
    outputs: [training/healthwsd/model-best]
  - name: score-healthwsd
    help: Score that pipeline on the test set
    script:
      - python -m spacy_wsd_gcn evaluate corpus/healthwsd/test.jsonl --model training/healthwsd/model-best
        --output metrics/healthwsd.json

  - name: convert-micls
    help: Convert MiCLS into labelled text and an inventory of glosses
    script: [python scripts/convert_micls.py assets/micls corpus/micls]
    deps: [scripts/convert_micls.py, assets/micls]
    outputs: [corpus/micls]
  - name: score-builtin
    help: Score the built-in models on text that other people labelled
    script:
      - python -m spacy_wsd_gcn evaluate corpus/semeval/test.jsonl --map-on corpus/semeval/xml/train
        --output metrics/builtin/default-semeval.json
      - python -m spacy_wsd_gcn evaluate corpus/semeval/test.jsonl --map-on corpus/semeval/xml/train --model fast
        --output metrics/builtin/fast-semeval.json
      - python -m spacy_wsd_gcn evaluate corpus/micls/test.jsonl --inventory corpus/micls/test_senses.jsonl --replace
        --output metrics/builtin/default-micls.json
      - python -m spacy_wsd_gcn evaluate corpus/micls/test.jsonl --inventory corpus/micls/test_senses.jsonl --replace
        --model fast --output metrics/builtin/fast-micls.json

  # Experiments. Each skips the runs whose config and data have not changed.
  - name: run-ablations
    help: Add the parts of the model one by one, on a frozen encoder
    script: [python -m benchmarks.experiments paper]
  - name: run-seeds
    help: Two more seeds of the semeval and healthwsd workflows
    script: [python -m benchmarks.experiments seeds]
  - name: run-recipes
    help: Compare ways to train, on a held-out third of the SemEval training set
    script: [python -m benchmarks.experiments recipes]
  - name: write-tables
    help: Fill the tables in docs/ from metrics/
    script: [python -m benchmarks.tables]

  # Entities
  - name: prepare-entities
    help: Join Universal NER, Weibo's names and the labels in annotation/
    script: [python -m annotation.entities corpus/entities]
    deps: [annotation/entities.py, annotation/labels/entities]
    outputs: [corpus/entities]
  - name: fit-entities
    help: Train the built-in entity models, and write their weights into the package
    script:
      - python -m spacy train configs/ner_default.cfg --output training/ner-default --gpu-id ${vars.gpu_id}
        --paths.train corpus/entities/train.jsonl --paths.dev corpus/entities/dev.jsonl --paths.cache ${vars.cache}
      - python -m scripts.export_model training/ner-default/model-last lgn_ner default
      - python -m scripts.label_entities corpus/entities/train.jsonl corpus/entities-fast
      - python -m spacy train configs/ner_fast.cfg --output training/ner-fast --gpu-id ${vars.gpu_id}
        --paths.train corpus/entities-fast/first.jsonl --paths.dev corpus/entities/dev.jsonl
      - python -m spacy train configs/ner_fast_last.cfg --output training/ner-fast-last --gpu-id ${vars.gpu_id}
        --paths.train corpus/entities-fast/last.jsonl --paths.dev corpus/entities/dev.jsonl
      - python -m scripts.export_model training/ner-fast-last/model-last lgn_ner fast
    deps: [configs/ner_default.cfg, configs/ner_fast.cfg, corpus/entities]
    outputs: [training/ner-default/model-last, training/ner-fast-last/model-last]
  - name: score-entities
    help: Score the built-in entity models beside spaCy's
    script: [python -m benchmarks.entities test default fast zh_core_web_sm zh_core_web_md]
    deps: [benchmarks/entities.py, spacy_wsd_gcn/data/models/lgn_ner]
    outputs: [metrics/entities]

  - name: convert-resume
    help: Convert Resume NER
    script: [python -m scripts.convert_corpus resume]
    deps: [scripts/convert_corpus.py, assets/resume_ner]
    outputs: [corpus/resume]
  - name: fit-resume
    help: Train and score lgn_ner on the transformer
    script:
      - python -m spacy train configs/ner.cfg --output training/resume --gpu-id ${vars.gpu_id}
        --paths.train corpus/resume/train.spacy --paths.dev corpus/resume/dev.spacy --paths.vectors ${vars.vectors}
        --vars.encoder ${vars.encoder} --paths.cache ${vars.cache} --vars.steps 480 --vars.eval_every 480
      - python -m spacy evaluate training/resume/model-best corpus/resume/test.spacy --output metrics/resume.json
        --gpu-id ${vars.gpu_id}
    deps: [configs/ner.cfg, corpus/resume]
    outputs: [training/resume/model-best, metrics/resume.json]
  - name: fit-resume-static
    help: Train and score lgn_ner on static vectors
    script:
      - python -m spacy train configs/ner_static.cfg --output training/resume-static --gpu-id ${vars.gpu_id}
        --paths.train corpus/resume/train.spacy --paths.dev corpus/resume/dev.spacy --paths.vectors ${vars.vectors}
        --vars.steps 1600 --vars.eval_every 400 --corpora.train.augmenter.copies 1
      - python -m spacy evaluate training/resume-static/model-best corpus/resume/test.spacy
        --output metrics/resume-static.json --gpu-id ${vars.gpu_id}
    deps: [configs/ner_static.cfg, corpus/resume]
    outputs: [training/resume-static/model-best, metrics/resume-static.json]

  - name: convert-weibo
    help: Convert Weibo NER
    script: [python -m scripts.convert_corpus weibo]
    deps: [scripts/convert_corpus.py, assets/weibo_ner]
    outputs: [corpus/weibo]
  - name: fit-weibo
    help: Train and score lgn_ner on the transformer
    script:
      - python -m spacy train configs/ner.cfg --output training/weibo --gpu-id ${vars.gpu_id}
        --paths.train corpus/weibo/train.spacy --paths.dev corpus/weibo/dev.spacy --paths.vectors ${vars.vectors}
        --vars.encoder ${vars.encoder} --paths.cache ${vars.cache} --vars.steps 340 --vars.eval_every 170
      - python -m spacy evaluate training/weibo/model-best corpus/weibo/test.spacy --output metrics/weibo.json
        --gpu-id ${vars.gpu_id}
    deps: [configs/ner.cfg, corpus/weibo]
    outputs: [training/weibo/model-best, metrics/weibo.json]
  - name: fit-weibo-static
    help: Train and score lgn_ner on static vectors
    script:
      - python -m spacy train configs/ner_static.cfg --output training/weibo-static --gpu-id ${vars.gpu_id}
        --paths.train corpus/weibo/train.spacy --paths.dev corpus/weibo/dev.spacy --paths.vectors ${vars.vectors}
      - python -m spacy evaluate training/weibo-static/model-best corpus/weibo/test.spacy
        --output metrics/weibo-static.json --gpu-id ${vars.gpu_id}
    deps: [configs/ner_static.cfg, corpus/weibo]
    outputs: [training/weibo-static/model-best, metrics/weibo-static.json]

  # Roles
  - name: convert-srl
    help: Join Universal Propositions 2.0 to its treebank
    script: [python -m scripts.convert_corpus srl]
    deps: [scripts/convert_corpus.py, assets/up2, assets/ud_gsd]
    outputs: [corpus/srl]
  - name: fit-srl
    help: Train and score srl_gcn on the parses of a spaCy pipeline
    script:
      - python -m spacy train configs/srl.cfg --output training/srl --gpu-id ${vars.gpu_id} --vars.base ${vars.parser}
        --paths.train corpus/srl/train.spacy --paths.dev corpus/srl/dev.spacy
      - python -m spacy evaluate training/srl/model-best corpus/srl/test.spacy --output metrics/srl.json
        --gpu-id ${vars.gpu_id}
    deps: [configs/srl.cfg, corpus/srl]
    outputs: [training/srl/model-best, metrics/srl.json]
  - name: convert-roles
    help: Join this repository's labels of roles to their text
    script: [python -m annotation.roles corpus/roles]
    deps: [annotation/labels/roles, assets/text]
    outputs: [corpus/roles]
  - name: fit-roles
    help: Train the built-in model of srl_gcn on them
    script:
      - python -m spacy train configs/srl_builtin.cfg --output training/roles --gpu-id ${vars.gpu_id}
        --paths.train corpus/roles/train.spacy --paths.dev corpus/roles/dev.spacy --paths.cache ${vars.cache}
    deps: [configs/srl_builtin.cfg, corpus/roles]
    outputs: [training/roles/model-best]
  - name: export-roles
    help: Put that model into the package, and score it
    script:
      - python scripts/export_model.py training/roles/model-best srl_gcn default
      - python -m benchmarks.roles

  # Lookup
  - name: fit-lookup
    help: Train the built-in lookup on the package's glosses, and write its weights into the package
    script:
      - python -m scripts.prepare_lookup corpus/lookup.jsonl
      - python -m spacy train configs/reverse_default.cfg --output training/lookup --gpu-id ${vars.gpu_id}
        --paths.train corpus/lookup.jsonl --paths.cache ${vars.cache}
      - python -m scripts.export_model training/lookup/model-last reverse_dictionary default
    deps: [configs/reverse_default.cfg, spacy_wsd_gcn/data/glosses.tsv, spacy_wsd_gcn/data/inventory]
    outputs: [spacy_wsd_gcn/data/models/reverse_dictionary/default]
  - name: score-lookup
    help: Rank the words of everyday descriptions and of MiCLS's glosses
    script: [python -m benchmarks.lookup test]
    deps: [spacy_wsd_gcn/data/models/reverse_dictionary/default, annotation/labels/lookup]
    outputs: [metrics/lookup/test.json]
  - name: fetch-moedict
    help: Download the moedict dictionaries, which as an asset could not be pinned to a commit
    script:
      - git init --quiet --bare assets/moedict/repository
      - git -C assets/moedict/repository fetch --depth 1 ${vars.moedict} ${vars.moedict_commit}
      - git -C assets/moedict/repository archive -o ../pack.tar.gz FETCH_HEAD:data/dictionary/pack
      - git -C assets/moedict/repository archive -o ../pcck.tar.gz FETCH_HEAD:data/dictionary/pcck
    outputs: [assets/moedict/pack.tar.gz, assets/moedict/pcck.tar.gz]
  - name: convert-reverse
    help: Make an inventory and test sets from moedict. Run fetch-moedict first
    script: [python scripts/convert_moedict.py assets/moedict assets/micls/WrdInv.txt corpus/reverse]
    deps: [scripts/convert_moedict.py, assets/micls/WrdInv.txt]
    outputs: [corpus/reverse]
  - name: fit-reverse
    help: Train the multi-channel reverse dictionary
    script:
      - python -m spacy train configs/reverse.cfg --output training/reverse --gpu-id ${vars.gpu_id}
        --paths.train corpus/reverse/train.jsonl --paths.dev corpus/reverse/independent-dev.jsonl
        --paths.inventory corpus/reverse/inventory.jsonl --paths.vectors ${vars.vectors} --vars.encoder ${vars.encoder}
        --paths.cache ${vars.cache} --paths.sememes assets/hownet/glossary.txt
    deps: [configs/reverse.cfg, corpus/reverse, assets/hownet/glossary.txt]
    outputs: [training/reverse/model-best]
  - name: score-reverse
    help: Rank the words of the three test sets
    script: [python -m benchmarks.reverse training/reverse/model-best metrics/reverse.json]
    deps: [training/reverse/model-best, corpus/reverse]
    outputs: [metrics/reverse.json]
  - name: fit-reverse-bilstm
    help: Train and score the baseline that has the word channel alone
    script:
      - python -m spacy train configs/reverse_bilstm.cfg --output training/reverse-bilstm --gpu-id ${vars.gpu_id}
        --paths.train corpus/reverse/train.jsonl --paths.dev corpus/reverse/independent-dev.jsonl
        --paths.inventory corpus/reverse/inventory.jsonl --paths.vectors ${vars.vectors} --vars.encoder ${vars.encoder}
        --paths.cache ${vars.cache}
      - python -m benchmarks.reverse training/reverse-bilstm/model-best metrics/reverse-bilstm.json word
    deps: [configs/reverse_bilstm.cfg, corpus/reverse]
    outputs: [metrics/reverse-bilstm.json]

# The rest of the file is downloads: one a line, each pinned to a commit.
assets:
  # Senses, readings and glosses
  - {dest: assets/semeval2007/ChineseLS.test.key, checksum: "de861342624bf2a5f311fc11c8c120da", url: "https://raw.githubusercontent.com/hychina/wsd/3ca177554f3013a2bb0d2ae82496ed2267f895d0/data/ChineseLS.test.key"}
  - {dest: assets/semeval2007/test.tar.bz2, checksum: "cf6698434f3e591a9fa26f5deaf31eaf", url: "https://raw.githubusercontent.com/Hsyy04/exp_wsd/17da4f0ad6c3b6bf0bd45f2f0a1ccd282a65d0d0/test.tar.bz2"}
  - {dest: assets/semeval2007/train.tar.bz2, checksum: "2a777abd647cb64d7420560c661a7490", url: "https://raw.githubusercontent.com/Hsyy04/exp_wsd/17da4f0ad6c3b6bf0bd45f2f0a1ccd282a65d0d0/train.tar.bz2"}
  - {dest: assets/healthwsd/test.xml, checksum: "21b594354a271e65e0d847dc0012999d", url: "https://raw.githubusercontent.com/NYCU-NLP/Chinese-HealthWSD-Corpus/42308080097b9a21472a6bb5f6023f84ab053223/test.xml"}
  - {dest: assets/healthwsd/train.xml, checksum: "249a7d464c65896eaa9d044a3cbf985b", url: "https://raw.githubusercontent.com/NYCU-NLP/Chinese-HealthWSD-Corpus/42308080097b9a21472a6bb5f6023f84ab053223/train.xml"}
  - {dest: assets/healthwsd/valid.xml, checksum: "6bd68a830373a9557cd98ddae78f5fce", url: "https://raw.githubusercontent.com/NYCU-NLP/Chinese-HealthWSD-Corpus/42308080097b9a21472a6bb5f6023f84ab053223/valid.xml"}
  - {dest: assets/micls/WrdInv.txt, checksum: "d657bd5e7590376d5770f984e4842625", url: "https://raw.githubusercontent.com/COOLPKU/MorBERT/a1e27762cfcbf20762fa73594e71a59bef585beb/data/WrdInv.txt"}
  - {dest: assets/micls/test.tsv, checksum: "0917684c46114885a167ea45e284daa3", url: "https://raw.githubusercontent.com/COOLPKU/MorBERT/a1e27762cfcbf20762fa73594e71a59bef585beb/data/test.tsv"}
  - {dest: assets/micls/val.tsv, checksum: "86ca18ffa25296b1cdd37c023e32326d", url: "https://raw.githubusercontent.com/COOLPKU/MorBERT/a1e27762cfcbf20762fa73594e71a59bef585beb/data/val.tsv"}
  - {dest: assets/cpp/dev.sent, checksum: "b77b1bf201db01b0e8a4560142055e27", url: "https://raw.githubusercontent.com/kakaobrain/g2pM/170526efad0a3ef9b55a9ad4579f73218f9be06c/data/dev.sent"}
  - {dest: assets/cpp/dev.lb, checksum: "81703a442e0f6bbbd26dffb510f1a3a2", url: "https://raw.githubusercontent.com/kakaobrain/g2pM/170526efad0a3ef9b55a9ad4579f73218f9be06c/data/dev.lb"}
  - {dest: assets/wordnet/wn-data-cmn.tab, checksum: "308fc47d30a32a3b3bb6900cf7ddec54", url: "https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/cow/wn-data-cmn.tab"}
  - {dest: assets/hownet/glossary.txt, checksum: "c4702fe8cc665dea479e9ec75d2ae025", url: "https://raw.githubusercontent.com/yaleimeng/Final_word_Similarity/3de71363529537daaabaf885a84d74f1a6f1bffa/hownet/glossary.txt"}
  # Entities
  - {dest: assets/resume_ner/dev.char.bmes, checksum: "3053f33e3347af60dabc03e5e2a98dd6", url: "https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/dev.char.bmes"}
  - {dest: assets/resume_ner/test.char.bmes, checksum: "a0b7592d9fc2f254a03d9cf0bf81ba7a", url: "https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/test.char.bmes"}
  - {dest: assets/resume_ner/train.char.bmes, checksum: "badab28955123a81149f5d3148290bf1", url: "https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/train.char.bmes"}
  - {dest: assets/weibo_ner/weiboNER_2nd_conll.dev, checksum: "1c0d3912fb7162d9c36450efe34dedd4", url: "https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.dev"}
  - {dest: assets/weibo_ner/weiboNER_2nd_conll.test, checksum: "8e098069b27c3765726416ecce6b1b01", url: "https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.test"}
  - {dest: assets/weibo_ner/weiboNER_2nd_conll.train, checksum: "452359bfc9c5b1a5196b16772e5ff8bb", url: "https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.train"}
  - {dest: assets/uner/train.iob2, checksum: "4ce98806d11c3f51f682da401aeeed16", url: "https://raw.githubusercontent.com/UniversalNER/UNER_Chinese-GSDSIMP/1f0307599dece7b83f4cba90ce9b63ef37a7b162/zh_gsdsimp-ud-train.iob2"}
  - {dest: assets/uner/dev.iob2, checksum: "29d1e21a946bfcfde55593757ffd544d", url: "https://raw.githubusercontent.com/UniversalNER/UNER_Chinese-GSDSIMP/1f0307599dece7b83f4cba90ce9b63ef37a7b162/zh_gsdsimp-ud-dev.iob2"}
  - {dest: assets/uner/test.iob2, checksum: "42f935210a7a505b57e4bfd863abc1f9", url: "https://raw.githubusercontent.com/UniversalNER/UNER_Chinese-GSDSIMP/1f0307599dece7b83f4cba90ce9b63ef37a7b162/zh_gsdsimp-ud-test.iob2"}
  # Roles
  - {dest: assets/ud_gsd/zh-ud-dev.conllu, checksum: "c59c7d5a059f0ce4541b652429ef5d9b", url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/1daf680fe41f39e71cfe83311121cbd13f954d2e/zh-ud-dev.conllu"}
  - {dest: assets/ud_gsd/zh-ud-test.conllu, checksum: "6ae35412f0bd1dd7ece6515d45dccf9f", url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/1daf680fe41f39e71cfe83311121cbd13f954d2e/zh-ud-test.conllu"}
  - {dest: assets/ud_gsd/zh-ud-train.conllu, checksum: "aea27f15d2befdeebbefbc63a2135af5", url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/1daf680fe41f39e71cfe83311121cbd13f954d2e/zh-ud-train.conllu"}
  - {dest: assets/up2/zh_gsd-up-dev.conllup, checksum: "e35dfbe67c4a24501e8e3ff0ad19d8d1", url: "https://raw.githubusercontent.com/UniversalPropositions/UP_Chinese-GSD/9aca56bccdfd65079fa5fcca71bacb90eaf5a8fe/zh_gsd-up-dev.conllup"}
  - {dest: assets/up2/zh_gsd-up-test.conllup, checksum: "18cd98362827110331341ed1da95714b", url: "https://raw.githubusercontent.com/UniversalPropositions/UP_Chinese-GSD/9aca56bccdfd65079fa5fcca71bacb90eaf5a8fe/zh_gsd-up-test.conllup"}
  - {dest: assets/up2/zh_gsd-up-train.conllup, checksum: "581a61908a98e79fcdafea790cdbe604", url: "https://raw.githubusercontent.com/UniversalPropositions/UP_Chinese-GSD/9aca56bccdfd65079fa5fcca71bacb90eaf5a8fe/zh_gsd-up-train.conllup"}
  # Search
  - {dest: assets/capretrieval/queries.jsonl, checksum: "04e3cdba347f128706f5f408e7419fbb", url: "https://raw.githubusercontent.com/lxucs/CapRetrieval/e055902366800635a6836ee0d6e870da67d4c4fc/dataset/CapRetrieval/queries.jsonl"}
  - {dest: assets/capretrieval/candidates.jsonl, checksum: "bf5cbd16cf0d4c9901e1b337486245f7", url: "https://raw.githubusercontent.com/lxucs/CapRetrieval/e055902366800635a6836ee0d6e870da67d4c4fc/dataset/CapRetrieval/candidates.jsonl"}
  # Real text, which annotation/texts.py reads along with weibo_ner
  - {dest: assets/text/news/part1.txt, checksum: "3ae7ffbf9d117dd68e871139ef796c75", url: "https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_1_part_1"}
  - {dest: assets/text/news/part2.txt, checksum: "b6592b054a1f3a84c530ed1f3694e018", url: "https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_2_part_1"}
  - {dest: assets/text/news/part4.txt, checksum: "ea96917a7d20c926ba4d29d01146eed3", url: "https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_4_part_1"}
  - {dest: assets/text/news/part6.txt, checksum: "e07b70b89c8cb53f7c63e1c918880237", url: "https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_6_part_1"}
  - {dest: assets/text/news/part8.txt, checksum: "539dce5d04660a323ebadf54ced3d793", url: "https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_8_part_1"}
  - {dest: assets/text/common_voice/wiki.zh-cn.txt, checksum: "cf6553da45fae115294e227da375fe38", url: "https://raw.githubusercontent.com/mozilla/voice-web/e0bfbc4be9eb6a97f7dd92eb938200f09f04ba96/server/data/zh-CN/wiki.zh-cn.txt"}
  - {dest: assets/text/taiwan/g0v_slack_rand0m.txt, checksum: "d75f08a16e6b20dfb51b4d85713b248c", url: "https://raw.githubusercontent.com/moztw/cc0-sentences/0cd8139d28c7ef15086154d2de4fb8210c8fb16e/zh-TW/g0v_slack_rand0m.txt"}
  - {dest: assets/text/taiwan/setences.txt, checksum: "4861445483fd3b6ded22707bb7f87d62", url: "https://raw.githubusercontent.com/moztw/cc0-sentences/0cd8139d28c7ef15086154d2de4fb8210c8fb16e/zh-TW/setences.txt"}
  - {dest: assets/text/taiwan/web_slang.txt, checksum: "a1af2cee48fac9183e93487ecd356889", url: "https://raw.githubusercontent.com/moztw/cc0-sentences/0cd8139d28c7ef15086154d2de4fb8210c8fb16e/zh-TW/web_slang.txt"}
  - {dest: assets/text/cmrc/dev.json, checksum: "853b80709ff2d071f9fce196521b843c", url: "https://raw.githubusercontent.com/ymcui/cmrc2018/c0eb1b6ba219847457e6af3180da722bbeb656af/squad-style-data/cmrc2018_dev.json"}
  - {dest: assets/text/cmrc/trial.json, checksum: "070f8ade5b15cfdb095c1fcef9cf43c1", url: "https://raw.githubusercontent.com/ymcui/cmrc2018/c0eb1b6ba219847457e6af3180da722bbeb656af/squad-style-data/cmrc2018_trial.json"}
  - {dest: assets/text/drcd/dev.json, checksum: "42c2f2bca84fc36cf65a86563b0540e6", url: "https://raw.githubusercontent.com/DRCKnowledgeTeam/DRCD/b944790de5af02c5fbb7cd9cb1473d27d169eebf/DRCD_dev.json"}
  - {dest: assets/text/drcd/test.json, checksum: "e36a295c1cb8c6b9fb28015907a42d9e", url: "https://raw.githubusercontent.com/DRCKnowledgeTeam/DRCD/b944790de5af02c5fbb7cd9cb1473d27d169eebf/DRCD_test.json"}
  - {dest: assets/text/kdconv/film-dev.json, checksum: "9ed226b51645594a925c351559e57479", url: "https://raw.githubusercontent.com/thu-coai/KdConv/653db76432de09a004ba708a68f8bbd5500e6bec/data/film/dev.json"}
  - {dest: assets/text/kdconv/film-test.json, checksum: "25c795cde1d48a72a431545265e049a4", url: "https://raw.githubusercontent.com/thu-coai/KdConv/653db76432de09a004ba708a68f8bbd5500e6bec/data/film/test.json"}
  - {dest: assets/text/kdconv/music-dev.json, checksum: "08707558038721c52b826fb82879f64a", url: "https://raw.githubusercontent.com/thu-coai/KdConv/653db76432de09a004ba708a68f8bbd5500e6bec/data/music/dev.json"}
  - {dest: assets/text/kdconv/music-test.json, checksum: "30ace36589847eb6fcfd5709338a074b", url: "https://raw.githubusercontent.com/thu-coai/KdConv/653db76432de09a004ba708a68f8bbd5500e6bec/data/music/test.json"}
  - {dest: assets/text/kdconv/travel-dev.json, checksum: "7c5190452ed45a18c27b346187d5cc5b", url: "https://raw.githubusercontent.com/thu-coai/KdConv/653db76432de09a004ba708a68f8bbd5500e6bec/data/travel/dev.json"}
  - {dest: assets/text/kdconv/travel-test.json, checksum: "5b5f9372774bf55ab06fb3cc0c3cf170", url: "https://raw.githubusercontent.com/thu-coai/KdConv/653db76432de09a004ba708a68f8bbd5500e6bec/data/travel/test.json"}
  - {dest: assets/text/dureader/train.jsonl, checksum: "220bc940947922f2088f16c6617005e3", url: "https://raw.githubusercontent.com/baidu/DuReader/c625076b06da8f56d59f19c41c73bd580a98a347/DuReader-2.0/data/demo/trainset/search.train.json"}
  - {dest: assets/text/dureader/dev.jsonl, checksum: "599e3565f33e3bafd6d8176416922a98", url: "https://raw.githubusercontent.com/baidu/DuReader/c625076b06da8f56d59f19c41c73bd580a98a347/DuReader-2.0/data/demo/devset/search.dev.json"}
  - {dest: assets/text/dureader/test.jsonl, checksum: "5f8a331db01d3b614c94664de3cd5790", url: "https://raw.githubusercontent.com/baidu/DuReader/c625076b06da8f56d59f19c41c73bd580a98a347/DuReader-2.0/data/demo/testset/search.test.json"}
  - {dest: assets/text/reviews/train.csv, checksum: "6c357e77e6553afa84d7d84c286e5850", url: "https://raw.githubusercontent.com/Meituan-Dianping/asap/975122a60065240124df62cb4d5dbfd19ed9ef2c/data/train_sample.csv"}
  - {dest: assets/text/reviews/dev.csv, checksum: "acd3358966c33c1835457310d8af4bc2", url: "https://raw.githubusercontent.com/Meituan-Dianping/asap/975122a60065240124df62cb4d5dbfd19ed9ef2c/data/dev_sample.csv"}
  - {dest: assets/text/reviews/test.csv, checksum: "6a163a108738c53ab7b9df09210adaaf", url: "https://raw.githubusercontent.com/Meituan-Dianping/asap/975122a60065240124df62cb4d5dbfd19ed9ef2c/data/test_sample.csv"}
  - {dest: assets/text/tatoeba/cmn.txt, checksum: "4d8b3c185dcf486db82ec9a606d9a27c", url: "https://raw.githubusercontent.com/13luoyu/Transformer-machine-translation/aa43963320ccfacebd1d3542deae559bbca58d03/cmn.txt"}
  - {dest: assets/queries/ecom.txt, checksum: "74be764192b3d265cb32a913a73c0fe4", url: "https://raw.githubusercontent.com/Alibaba-NLP/Multi-CPR/a4e467182a3e2c110528a1575d79b33cc449d2c3/data/ecom/dev.query.txt"}
  - {dest: assets/queries/video.txt, checksum: "74bbbd9d3ded3dd54c6ea7936d207af7", url: "https://raw.githubusercontent.com/Alibaba-NLP/Multi-CPR/a4e467182a3e2c110528a1575d79b33cc449d2c3/data/video/dev.query.txt"}
