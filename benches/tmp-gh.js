import fs from "node:fs"; import zlib from "node:zlib";
import { fromOpenApi } from "skill-sharing/openapi"; import { createProvider } from "skill-sharing/provider";
const d="/work/shared/data/openapi/real/"; const f=fs.readdirSync(d).find(n=>n.includes(process.argv[2]));
const text=zlib.gunzipSync(fs.readFileSync(d+f)).toString(); const cpu=()=>{const u=process.cpuUsage();return (u.user+u.system)/1000};
const rss=()=>Math.round(process.resourceUsage().maxRSS/1024);
console.log(f,text.length,"rss",rss());
for (let i=0;i<+process.argv[3];i++){ let t=cpu(); if(i)JSON.parse(text); const a=cpu()-t; t=cpu(); const r=fromOpenApi(text,{baseUrl:"https://x.example"}); const b=cpu()-t, m=rss(); t=cpu(); createProvider({provider:r.provider,skills:r.skills}); const c=cpu()-t; console.log(a|0,b|0,c|0,r.skills.length,"rss",m,rss()); if(i==0&&process.env.S)console.log(JSON.stringify(r.skills).length) }
