title: Chinese word sense disambiguation
description: >-
  `train` rebuilds the built-in models, and needs only the encoder. The other workflows need
  `spacy project assets` first.

vars:
  encoder: google-bert/bert-base-chinese
  vectors: zh_core_web_md
  parser: zh_core_web_sm
  moedict: https://github.com/g0v/moedict.tw
  moedict_commit: 3b405903197eab2f22dbe69408226f63cf100425
  gpu_id: -1
  cache: training/cache.sqlite

directories: [assets, corpus, training, metrics]

assets:
  - dest: assets/healthwsd/test.xml
    url: https://raw.githubusercontent.com/NYCU-NLP/Chinese-HealthWSD-Corpus/42308080097b9a21472a6bb5f6023f84ab053223/test.xml
    checksum: "21b594354a271e65e0d847dc0012999d"
  - dest: assets/healthwsd/train.xml
    url: https://raw.githubusercontent.com/NYCU-NLP/Chinese-HealthWSD-Corpus/42308080097b9a21472a6bb5f6023f84ab053223/train.xml
    checksum: "249a7d464c65896eaa9d044a3cbf985b"
  - dest: assets/healthwsd/valid.xml
    url: https://raw.githubusercontent.com/NYCU-NLP/Chinese-HealthWSD-Corpus/42308080097b9a21472a6bb5f6023f84ab053223/valid.xml
    checksum: "6bd68a830373a9557cd98ddae78f5fce"
  - dest: assets/micls/WrdInv.txt
    url: https://raw.githubusercontent.com/COOLPKU/MorBERT/a1e27762cfcbf20762fa73594e71a59bef585beb/data/WrdInv.txt
    checksum: "d657bd5e7590376d5770f984e4842625"
  - dest: assets/micls/test.tsv
    url: https://raw.githubusercontent.com/COOLPKU/MorBERT/a1e27762cfcbf20762fa73594e71a59bef585beb/data/test.tsv
    checksum: "0917684c46114885a167ea45e284daa3"
  - dest: assets/micls/val.tsv
    url: https://raw.githubusercontent.com/COOLPKU/MorBERT/a1e27762cfcbf20762fa73594e71a59bef585beb/data/val.tsv
    checksum: "86ca18ffa25296b1cdd37c023e32326d"
  - dest: assets/semeval2007/ChineseLS.test.key
    url: https://raw.githubusercontent.com/hychina/wsd/3ca177554f3013a2bb0d2ae82496ed2267f895d0/data/ChineseLS.test.key
    checksum: "de861342624bf2a5f311fc11c8c120da"
  - dest: assets/semeval2007/test.tar.bz2
    url: https://raw.githubusercontent.com/Hsyy04/exp_wsd/17da4f0ad6c3b6bf0bd45f2f0a1ccd282a65d0d0/test.tar.bz2
    checksum: "cf6698434f3e591a9fa26f5deaf31eaf"
  - dest: assets/semeval2007/train.tar.bz2
    url: https://raw.githubusercontent.com/Hsyy04/exp_wsd/17da4f0ad6c3b6bf0bd45f2f0a1ccd282a65d0d0/train.tar.bz2
    checksum: "2a777abd647cb64d7420560c661a7490"
  - dest: assets/weibo_ner/weiboNER_2nd_conll.dev
    url: https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.dev
    checksum: "1c0d3912fb7162d9c36450efe34dedd4"
  - dest: assets/weibo_ner/weiboNER_2nd_conll.test
    url: https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.test
    checksum: "8e098069b27c3765726416ecce6b1b01"
  - dest: assets/weibo_ner/weiboNER_2nd_conll.train
    url: https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.train
    checksum: "452359bfc9c5b1a5196b16772e5ff8bb"
  - dest: assets/resume_ner/dev.char.bmes
    url: https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/dev.char.bmes
    checksum: "3053f33e3347af60dabc03e5e2a98dd6"
  - dest: assets/resume_ner/test.char.bmes
    url: https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/test.char.bmes
    checksum: "a0b7592d9fc2f254a03d9cf0bf81ba7a"
  - dest: assets/resume_ner/train.char.bmes
    url: https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/train.char.bmes
    checksum: "badab28955123a81149f5d3148290bf1"
  - dest: assets/ud_gsd/zh-ud-dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/1daf680fe41f39e71cfe83311121cbd13f954d2e/zh-ud-dev.conllu
    checksum: "c59c7d5a059f0ce4541b652429ef5d9b"
  - dest: assets/ud_gsd/zh-ud-test.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/1daf680fe41f39e71cfe83311121cbd13f954d2e/zh-ud-test.conllu
    checksum: "6ae35412f0bd1dd7ece6515d45dccf9f"
  - dest: assets/ud_gsd/zh-ud-train.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/1daf680fe41f39e71cfe83311121cbd13f954d2e/zh-ud-train.conllu
    checksum: "aea27f15d2befdeebbefbc63a2135af5"
  - dest: assets/up2/zh_gsd-up-dev.conllup
    url: https://raw.githubusercontent.com/UniversalPropositions/UP_Chinese-GSD/9aca56bccdfd65079fa5fcca71bacb90eaf5a8fe/zh_gsd-up-dev.conllup
    checksum: "e35dfbe67c4a24501e8e3ff0ad19d8d1"
  - dest: assets/up2/zh_gsd-up-test.conllup
    url: https://raw.githubusercontent.com/UniversalPropositions/UP_Chinese-GSD/9aca56bccdfd65079fa5fcca71bacb90eaf5a8fe/zh_gsd-up-test.conllup
    checksum: "18cd98362827110331341ed1da95714b"
  - dest: assets/up2/zh_gsd-up-train.conllup
    url: https://raw.githubusercontent.com/UniversalPropositions/UP_Chinese-GSD/9aca56bccdfd65079fa5fcca71bacb90eaf5a8fe/zh_gsd-up-train.conllup
    checksum: "581a61908a98e79fcdafea790cdbe604"
  - dest: assets/hownet/glossary.txt
    url: https://raw.githubusercontent.com/yaleimeng/Final_word_Similarity/3de71363529537daaabaf885a84d74f1a6f1bffa/hownet/glossary.txt
    checksum: "c4702fe8cc665dea479e9ec75d2ae025"

workflows:
  train: [prepare-builtin, fit-default, fit-fast]
  semeval: [convert-semeval, fit-semeval, score-semeval]
  healthwsd: [convert-healthwsd, fit-healthwsd, score-healthwsd]
  paper: [convert-semeval, convert-healthwsd, run-ablations, write-tables]
  seeds: [convert-semeval, convert-healthwsd, run-seeds, write-tables]
  recipes: [convert-semeval, run-recipes, write-tables]
  builtin: [convert-semeval, convert-micls, score-builtin]
  resume: [convert-resume, fit-resume]
  weibo: [convert-weibo, fit-weibo]
  srl: [convert-srl, fit-srl]
  reverse: [convert-reverse, fit-reverse, score-reverse]

commands:
  - name: prepare-builtin
    help: Turn the built-in inventory into a corpus
    script:
      - python scripts/prepare_builtin.py corpus/builtin
    deps:
      - scripts/prepare_builtin.py
      - spacy_wsd_gcn/data/inventory
      - spacy_wsd_gcn/data/compounds.txt
      - spacy_wsd_gcn/data/counterexamples.txt
    outputs: [corpus/builtin]

  - name: fit-default
    help: Train the built-in model "default", and write its weights into the package
    script:
      - >-
        python -m spacy train configs/builtin.cfg --output training/train --gpu-id ${vars.gpu_id}
        --paths.train corpus/builtin/train.jsonl --paths.dev corpus/builtin/dev.jsonl
        --paths.inventory corpus/builtin/inventory.jsonl --paths.cache ${vars.cache}
        --vars.layers 8 --vars.tuned_layers 4 --vars.steps 400
      - python scripts/export_builtin.py training/train/model-best default metrics/train.json
    deps: [configs/builtin.cfg, corpus/builtin, scripts/export_builtin.py]
    outputs: [training/train/model-best, spacy_wsd_gcn/data/default, metrics/train.json]

  - name: fit-fast
    help: Train the built-in model "fast", and write its weights into the package
    script:
      - >-
        python -m spacy train configs/builtin.cfg --output training/train-fast --gpu-id ${vars.gpu_id}
        --paths.train corpus/builtin/train.jsonl --paths.dev corpus/builtin/dev.jsonl
        --paths.inventory corpus/builtin/inventory.jsonl --paths.cache ${vars.cache}
        --vars.layers 3 --vars.tuned_layers 3 --vars.steps 500
        --components.wsd_gcn.model.encoder.rate_scale 2.0
        --components.wsd_gcn.model.gru false --components.wsd_gcn.model.fusion null
      - python scripts/export_builtin.py training/train-fast/model-best fast metrics/train-fast.json
    deps: [configs/builtin.cfg, corpus/builtin, scripts/export_builtin.py]
    outputs: [training/train-fast/model-best, spacy_wsd_gcn/data/fast, metrics/train-fast.json]

  - name: convert-semeval
    help: Convert SemEval-2007 Task 5, and split off a dev set
    script:
      - python -m tarfile -e assets/semeval2007/train.tar.bz2 corpus/semeval/xml
      - python -m tarfile -e assets/semeval2007/test.tar.bz2 corpus/semeval/xml
      - >-
        python -m spacy_wsd_gcn convert corpus/semeval/xml/train/Chinese_train_pos.xml
        corpus/semeval/train.jsonl --dev corpus/semeval/dev.jsonl
      - >-
        python -m spacy_wsd_gcn convert corpus/semeval/xml/train/Chinese_train_pos.xml
        corpus/semeval/all.jsonl
      - >-
        python -m spacy_wsd_gcn convert corpus/semeval/xml/test/Chinese_test_pos.xml
        corpus/semeval/test.jsonl --key assets/semeval2007/ChineseLS.test.key
    deps:
      - assets/semeval2007/train.tar.bz2
      - assets/semeval2007/test.tar.bz2
      - assets/semeval2007/ChineseLS.test.key
    outputs:
      - corpus/semeval/train.jsonl
      - corpus/semeval/dev.jsonl
      - corpus/semeval/all.jsonl
      - corpus/semeval/test.jsonl

  - name: fit-semeval
    help: Train the default config on the whole training set. Its dev score is of seen data
    script:
      - >-
        python -m spacy train configs/default.cfg --output training/semeval --gpu-id ${vars.gpu_id}
        --paths.train corpus/semeval/all.jsonl --paths.dev corpus/semeval/dev.jsonl
        --paths.cache ${vars.cache} --vars.encoder ${vars.encoder} --vars.steps 490 --vars.window 128
        --paths.inventory senses/semeval.tsv
    deps: [configs/default.cfg, corpus/semeval/all.jsonl, corpus/semeval/dev.jsonl, senses/semeval.tsv]
    outputs: [training/semeval/model-best]

  - name: score-semeval
    help: Score the saved pipeline on the raw test sentences
    script:
      - >-
        python -m spacy_wsd_gcn evaluate corpus/semeval/test.jsonl
        --model training/semeval/model-best --output metrics/semeval.json
    deps: [corpus/semeval/test.jsonl, training/semeval/model-best]
    outputs: [metrics/semeval.json]

  - name: fit-semeval-dev
    help: Train and score with the dev set held out, for choosing settings and for measuring search
    script:
      - >-
        python -m spacy train configs/default.cfg --output training/semeval-dev --gpu-id ${vars.gpu_id}
        --paths.train corpus/semeval/train.jsonl --paths.dev corpus/semeval/dev.jsonl
        --paths.cache ${vars.cache} --vars.encoder ${vars.encoder} --vars.steps 216
        --components.wsd_gcn.model.cloze false
      - >-
        python -m spacy_wsd_gcn evaluate corpus/semeval/test.jsonl
        --model training/semeval-dev/model-best --output metrics/semeval-dev.json
    deps: [configs/default.cfg, corpus/semeval/train.jsonl, corpus/semeval/dev.jsonl]
    outputs: [training/semeval-dev/model-best, metrics/semeval-dev.json]

  - name: convert-healthwsd
    help: Convert Chinese HealthWSD
    script:
      - python -m spacy_wsd_gcn convert assets/healthwsd/train.xml corpus/healthwsd/train.jsonl
      - python -m spacy_wsd_gcn convert assets/healthwsd/valid.xml corpus/healthwsd/dev.jsonl
      - python -m spacy_wsd_gcn convert assets/healthwsd/test.xml corpus/healthwsd/test.jsonl
    deps: [assets/healthwsd/train.xml, assets/healthwsd/valid.xml, assets/healthwsd/test.xml]
    outputs: [corpus/healthwsd/train.jsonl, corpus/healthwsd/dev.jsonl, corpus/healthwsd/test.jsonl]

  - name: fit-healthwsd
    help: Train the default config on this corpus
    script:
      - >-
        python -m spacy train configs/default.cfg --output training/healthwsd --gpu-id ${vars.gpu_id}
        --paths.train corpus/healthwsd/train.jsonl --paths.dev corpus/healthwsd/dev.jsonl
        --paths.cache ${vars.cache} --vars.encoder ${vars.encoder} --vars.steps 644
        --paths.inventory senses/healthwsd.tsv
    deps: [configs/default.cfg, corpus/healthwsd/train.jsonl, corpus/healthwsd/dev.jsonl, senses/healthwsd.tsv]
    outputs: [training/healthwsd/model-best]

  - name: score-healthwsd
    help: Score the saved pipeline on the raw test sentences
    script:
      - >-
        python -m spacy_wsd_gcn evaluate corpus/healthwsd/test.jsonl
        --model training/healthwsd/model-best --output metrics/healthwsd.json
    deps: [corpus/healthwsd/test.jsonl, training/healthwsd/model-best]
    outputs: [metrics/healthwsd.json]

  - name: run-ablations
    help: The paper's experiments, on a frozen encoder. Skips runs that have a metrics file
    script:
      - python -m benchmarks.paper paper
    deps: [corpus/semeval/train.jsonl, corpus/healthwsd/train.jsonl]
    no_skip: true

  - name: run-seeds
    help: Two more seeds of the semeval and healthwsd workflows
    script:
      - python -m benchmarks.paper seeds
    deps: [corpus/semeval/train.jsonl, corpus/healthwsd/train.jsonl]
    no_skip: true

  - name: run-recipes
    help: Compare training recipes on a held-out third of SemEval's training set
    script:
      - python -m benchmarks.recipes
    deps: [corpus/semeval/all.jsonl, senses/semeval.tsv]
    no_skip: true

  - name: write-tables
    help: Fill the docs' tables and plots from the metrics files
    script:
      - python -m benchmarks.tables
      - python -m benchmarks.sibling_tables
    deps: [metrics/paper]
    no_skip: true

  - name: convert-micls
    help: Convert MiCLS into labelled text and an inventory of glosses
    script:
      - python scripts/convert_micls.py assets/micls corpus/micls
    deps: [assets/micls/val.tsv, assets/micls/test.tsv]
    outputs: [corpus/micls]

  - name: score-builtin
    help: Score the built-in models on text that other people labelled
    script:
      - >-
        python -m spacy_wsd_gcn evaluate corpus/semeval/test.jsonl --map-on corpus/semeval/xml/train
        --output metrics/builtin/default-semeval.json
      - >-
        python -m spacy_wsd_gcn evaluate corpus/semeval/test.jsonl --map-on corpus/semeval/xml/train
        --model fast --output metrics/builtin/fast-semeval.json
      - >-
        python -m spacy_wsd_gcn evaluate corpus/micls/test.jsonl --inventory corpus/micls/test_senses.jsonl
        --replace --output metrics/builtin/default-micls.json
    deps: [corpus/semeval/test.jsonl, corpus/micls, spacy_wsd_gcn/data]
    outputs: [metrics/builtin]

  - name: convert-resume
    help: Convert Resume NER
    script:
      - >-
        python -m spacy_wsd_gcn convert assets/resume_ner/train.char.bmes
        corpus/resume/train.spacy
      - >-
        python -m spacy_wsd_gcn convert assets/resume_ner/dev.char.bmes
        corpus/resume/dev.spacy
      - >-
        python -m spacy_wsd_gcn convert assets/resume_ner/test.char.bmes
        corpus/resume/test.spacy
    deps: [assets/resume_ner]
    outputs: [corpus/resume]

  - name: fit-resume
    help: Train and score lgn_ner on the transformer
    script:
      - >-
        python -m spacy train configs/ner.cfg --output training/resume --gpu-id ${vars.gpu_id}
        --paths.train corpus/resume/train.spacy --paths.dev corpus/resume/dev.spacy
        --paths.vectors ${vars.vectors} --paths.cache ${vars.cache}
        --vars.encoder ${vars.encoder} --vars.steps 480 --vars.eval_every 480
      - >-
        python -m spacy evaluate training/resume/model-best corpus/resume/test.spacy
        --output metrics/resume.json --gpu-id ${vars.gpu_id}
    deps: [configs/ner.cfg, corpus/resume]
    outputs: [training/resume/model-best, metrics/resume.json]

  - name: fit-resume-static
    help: Train and score lgn_ner on static vectors
    script:
      - >-
        python -m spacy train configs/ner_static.cfg --output training/resume-static --gpu-id ${vars.gpu_id}
        --paths.train corpus/resume/train.spacy --paths.dev corpus/resume/dev.spacy
        --paths.vectors ${vars.vectors} --vars.steps 1600 --vars.eval_every 400
        --corpora.train.augmenter.copies 1
      - >-
        python -m spacy evaluate training/resume-static/model-best corpus/resume/test.spacy
        --output metrics/resume-static.json --gpu-id ${vars.gpu_id}
    deps: [configs/ner_static.cfg, corpus/resume]
    outputs: [training/resume-static/model-best, metrics/resume-static.json]

  - name: convert-weibo
    help: Convert Weibo NER
    script:
      - >-
        python -m spacy_wsd_gcn convert assets/weibo_ner/weiboNER_2nd_conll.train
        corpus/weibo/train.spacy
      - >-
        python -m spacy_wsd_gcn convert assets/weibo_ner/weiboNER_2nd_conll.dev
        corpus/weibo/dev.spacy
      - >-
        python -m spacy_wsd_gcn convert assets/weibo_ner/weiboNER_2nd_conll.test
        corpus/weibo/test.spacy
    deps: [assets/weibo_ner]
    outputs: [corpus/weibo]

  - name: fit-weibo
    help: Train and score lgn_ner on the transformer
    script:
      - >-
        python -m spacy train configs/ner.cfg --output training/weibo --gpu-id ${vars.gpu_id}
        --paths.train corpus/weibo/train.spacy --paths.dev corpus/weibo/dev.spacy
        --paths.vectors ${vars.vectors} --paths.cache ${vars.cache}
        --vars.encoder ${vars.encoder} --vars.steps 340 --vars.eval_every 170
      - >-
        python -m spacy evaluate training/weibo/model-best corpus/weibo/test.spacy
        --output metrics/weibo.json --gpu-id ${vars.gpu_id}
    deps: [configs/ner.cfg, corpus/weibo]
    outputs: [training/weibo/model-best, metrics/weibo.json]

  - name: fit-weibo-static
    help: Train and score lgn_ner on static vectors
    script:
      - >-
        python -m spacy train configs/ner_static.cfg --output training/weibo-static --gpu-id ${vars.gpu_id}
        --paths.train corpus/weibo/train.spacy --paths.dev corpus/weibo/dev.spacy
        --paths.vectors ${vars.vectors}
      - >-
        python -m spacy evaluate training/weibo-static/model-best corpus/weibo/test.spacy
        --output metrics/weibo-static.json --gpu-id ${vars.gpu_id}
    deps: [configs/ner_static.cfg, corpus/weibo]
    outputs: [training/weibo-static/model-best, metrics/weibo-static.json]

  - name: convert-srl
    help: Join Universal Propositions 2.0 to its treebank
    script:
      - >-
        python -m spacy_wsd_gcn convert assets/up2/zh_gsd-up-train.conllup
        --treebank assets/ud_gsd/zh-ud-train.conllu
        corpus/srl/train.spacy
      - >-
        python -m spacy_wsd_gcn convert assets/up2/zh_gsd-up-dev.conllup
        --treebank assets/ud_gsd/zh-ud-dev.conllu
        corpus/srl/dev.spacy
      - >-
        python -m spacy_wsd_gcn convert assets/up2/zh_gsd-up-test.conllup
        --treebank assets/ud_gsd/zh-ud-test.conllu
        corpus/srl/test.spacy
    deps: [assets/up2, assets/ud_gsd]
    outputs: [corpus/srl]

  - name: fit-srl
    help: Train and score srl_gcn on the parses of a spaCy pipeline
    script:
      - >-
        python -m spacy train configs/srl.cfg --output training/srl --gpu-id ${vars.gpu_id}
        --paths.train corpus/srl/train.spacy --paths.dev corpus/srl/dev.spacy
        --vars.base ${vars.parser}
      - >-
        python -m spacy evaluate training/srl/model-best corpus/srl/test.spacy
        --output metrics/srl.json --gpu-id ${vars.gpu_id}
    deps: [configs/srl.cfg, corpus/srl]
    outputs: [training/srl/model-best, metrics/srl.json]

  - name: fetch-moedict
    help: Download moedict's dictionaries, which as an asset could not be pinned to a commit
    script:
      - git init --quiet --bare assets/moedict/repository
      - git -C assets/moedict/repository fetch --depth 1 ${vars.moedict} ${vars.moedict_commit}
      - git -C assets/moedict/repository archive -o ../pack.tar.gz FETCH_HEAD:data/dictionary/pack
      - git -C assets/moedict/repository archive -o ../pcck.tar.gz FETCH_HEAD:data/dictionary/pcck
    outputs: [assets/moedict/pack.tar.gz, assets/moedict/pcck.tar.gz]

  - name: convert-reverse
    help: Make an inventory and test sets from moedict. Run fetch-moedict first
    script:
      - python scripts/convert_moedict.py assets/moedict assets/micls/WrdInv.txt corpus/reverse
    deps: [scripts/convert_moedict.py, assets/micls/WrdInv.txt]
    outputs: [corpus/reverse]

  - name: fit-reverse
    help: Train the multi-channel reverse dictionary
    script:
      - >-
        python -m spacy train configs/reverse.cfg --output training/reverse --gpu-id ${vars.gpu_id}
        --paths.train corpus/reverse/train.jsonl --paths.dev corpus/reverse/independent-dev.jsonl
        --paths.inventory corpus/reverse/inventory.jsonl --paths.sememes assets/hownet/glossary.txt
        --paths.vectors ${vars.vectors} --paths.cache ${vars.cache} --vars.encoder ${vars.encoder}
    deps: [configs/reverse.cfg, corpus/reverse, assets/hownet/glossary.txt]
    outputs: [training/reverse/model-best]

  - name: score-reverse
    help: Rank the words of the three test sets
    script:
      - python -m benchmarks.reverse training/reverse/model-best metrics/reverse.json
    deps: [training/reverse/model-best, corpus/reverse]
    outputs: [metrics/reverse.json]

  - name: fit-reverse-bilstm
    help: Train and score the baseline that has the word channel alone
    script:
      - >-
        python -m spacy train configs/reverse.cfg --output training/reverse-bilstm --gpu-id ${vars.gpu_id}
        --paths.train corpus/reverse/train.jsonl --paths.dev corpus/reverse/independent-dev.jsonl
        --paths.inventory corpus/reverse/inventory.jsonl
        --paths.vectors ${vars.vectors} --paths.cache ${vars.cache} --vars.encoder ${vars.encoder}
        --components.reverse_dictionary.model.channels '["word"]'
      - python -m benchmarks.reverse training/reverse-bilstm/model-best metrics/reverse-bilstm.json word
    deps: [configs/reverse.cfg, corpus/reverse]
    outputs: [metrics/reverse-bilstm.json]
